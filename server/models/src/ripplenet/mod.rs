//! RippleNet (Wang et al., "RippleNet: Propagating User Preferences on the Knowledge Graph for
//! Recommender Systems", CIKM 2018).
//!
//! A user is the ripple sets of their liked items. For a candidate `v`, each hop weighs its
//! triples `(h, R, t)` by `p = softmax(v·Rh)` and responds with `o = Σ p·t`. The user vector `u`
//! is the sum of the responses, and the chance of a like is `sigmoid(u·v)`.

mod attention;
mod batch;
mod examples;
mod fused;
mod network;
mod scoring;
mod settings;
mod training;
mod weights;

pub use self::{scoring::RippleNet, training::train};
