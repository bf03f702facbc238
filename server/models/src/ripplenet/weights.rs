//! The network as plain matrices, for serde. It is read back onto the CPU.

use burn::tensor::Device;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::network::Network;
use crate::math::Matrix;

pub fn serialize<S: Serializer>(network: &Network, serializer: S) -> Result<S::Ok, S::Error> {
    network.tables().map(|table| Matrix::from(table.val())).serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Network, D::Error> {
    let [entities, relations, transform] =
        <[Matrix; 3]>::deserialize(deserializer)?.map(|table| table.into_weights(&Device::flex()));
    Ok(Network { entities, relations, transform })
}
