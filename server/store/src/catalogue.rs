//! Films, the other nodes, and the edges between them.

use reelgraph_api::{FilmId, FilmRecord, NodeId, Relation, is_table_name};
use serde::{Deserialize, Serialize};
use surrealdb_types::{Value, object, vars};

use crate::{
    Error, Result, Store,
    records::{decode, decode_rows, encode, id, linked_key, pair_id, take},
};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct NodeRecord {
    pub id: NodeId,
    pub name: String,
}

#[derive(Clone, Debug)]
pub struct EdgeRecord {
    pub film: FilmId,
    pub node: NodeId,
    /// The billing order among the film's edges.
    pub place: u32,
}

impl EdgeRecord {
    pub(crate) fn to_value(&self, relation: &Relation) -> Value {
        Value::Object(object! {
            id: pair_id(&relation.name, &self.film, &self.node),
            "in": id("film", &self.film),
            out: id(&relation.kind, &self.node),
            place: self.place,
        })
    }
}

/// A table's name cannot be a query's parameter everywhere, so it is checked and quoted.
pub(crate) fn quoted(table: &str) -> Result<String> {
    is_table_name(table.strip_prefix('_').unwrap_or(table))
        .then(|| format!("`{table}`"))
        .ok_or_else(|| Error::Database(format!("{table:?} is no name for a table")))
}

impl Store {
    pub async fn films(&self) -> Result<Vec<FilmRecord>> {
        let mut films = Vec::new();
        self.scan("film", &mut |record| decode(record).map(|film| films.push(film))).await?;
        Ok(films)
    }

    pub async fn relations(&self) -> Result<Vec<Relation>> {
        decode_rows(self.run("SELECT name, kind FROM _relation", vars! {}).await?)
    }

    pub async fn nodes(&self, kind: &str) -> Result<Vec<NodeRecord>> {
        let mut nodes = Vec::new();
        self.scan(kind, &mut |record| decode(record).map(|node| nodes.push(node))).await?;
        Ok(nodes)
    }

    pub async fn each_edge(
        &self,
        relation: &Relation,
        mut visit: impl FnMut(EdgeRecord) + Send,
    ) -> Result<()> {
        self.scan(&relation.name, &mut |record| {
            let (film, node) =
                (linked_key(&record, "in")?.into(), linked_key(&record, "out")?.into());
            visit(EdgeRecord { film, node, place: take(&record, "place")? });
            Ok(())
        })
        .await
    }

    pub async fn add_relation(&self, relation: &Relation) -> Result<()> {
        let (name, kind) = (quoted(&relation.name)?, quoted(&relation.kind)?);
        let statement = format!(
            "{{ DEFINE TABLE IF NOT EXISTS {kind}; DEFINE TABLE IF NOT EXISTS {name} TYPE RELATION; \
             UPSERT $record CONTENT $relation; }}"
        );
        let variables =
            vars! { record: id("_relation", &relation.name), relation: encode(relation.clone()) };
        self.run(&statement, variables).await.map(drop)
    }

    /// Adds the films, or replaces them.
    pub async fn put_films(&self, films: Vec<FilmRecord>) -> Result<()> {
        let statement = "FOR $film IN $films { UPSERT type::record('film', $film.id) CONTENT $film RETURN NONE }";
        self.run(statement, vars! { films: encode(films) }).await.map(drop)
    }

    /// Adds the nodes, or renames them.
    pub async fn put_nodes(&self, kind: &str, nodes: Vec<NodeRecord>) -> Result<()> {
        let statement = format!(
            "INSERT INTO {} $nodes ON DUPLICATE KEY UPDATE name = $input.name RETURN NONE",
            quoted(kind)?
        );
        self.run(&statement, vars! { nodes: encode(nodes) }).await.map(drop)
    }

    pub async fn add_edges(&self, relation: &Relation, edges: &[EdgeRecord]) -> Result<()> {
        let record = |edge: &EdgeRecord| edge.to_value(relation);
        let statement =
            format!("INSERT RELATION INTO {} $edges RETURN NONE", quoted(&relation.name)?);
        self.run(&statement, vars! { edges: edges.iter().map(record).collect::<Vec<_>>() })
            .await
            .map(drop)
    }
}
