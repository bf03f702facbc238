//! The graph console's forms.

use reelgraph_api::{Code, Edited, FilmId, GraphEdit, Link, NodeId};
use reelgraph_recommend::Node;
use reelgraph_store::{FilmRecord, Relation};

use super::{Draft, Proposal, draft::tidy};
use crate::{
    Error, Result, Shop,
    catalogue::Catalogue,
    exploring::{require_vertex, vertex},
};

impl Shop {
    pub async fn edit_graph(&self, by: &str, edit: GraphEdit) -> Result<Edited> {
        let (sender, subject) = std::sync::mpsc::channel();
        let change = self.change(by, move |catalogue| {
            let (proposal, id) = propose(Draft::new(catalogue), edit)?;
            _ = sender.send(id);
            Ok(proposal)
        });
        let (change, view) = (change.await?, self.view());
        let found = subject.recv().ok().flatten().and_then(|id| view.catalogue.find(&id));
        Ok(Edited { change, vertex: found.map(|node| vertex(&view.catalogue, node)) })
    }
}

/// Also gives the id of the node that the edit leaves to look at.
fn propose(mut draft: Draft, edit: GraphEdit) -> Result<(Proposal, Option<String>)> {
    let catalogue = draft.catalogue;
    let (summary, subject) = match edit {
        GraphEdit::AddNode { kind, name } => {
            if !catalogue.relations.iter().any(|relation| relation.kind == kind) {
                return Err(Error::in_field(
                    Code::Invalid,
                    "kind",
                    "must be one that a relation leads to",
                ));
            }
            let name = tidy("name", &name)?;
            (format!("Added the {kind} {name}"), Some(draft.add_node(&kind, name).to_string()))
        }
        GraphEdit::RenameNode { id, name } => {
            let (node, name) = (require_vertex(catalogue, "id", &id)?, tidy("name", &name)?);
            let summary = format!("Renamed {} to {name}", catalogue.name(node));
            match catalogue.is_film(node) {
                true => draft.put_film(FilmRecord { title: name, ..catalogue.film(node).clone() }),
                false => draft.name_node(node, Some(name)),
            }
            (summary, Some(id))
        }
        GraphEdit::DeleteNode { id } => {
            let node = require_vertex(catalogue, "id", &id)?;
            draft.remove(node);
            (format!("Deleted the {} {}", catalogue.kind(node), catalogue.name(node)), None)
        }
        GraphEdit::MergeNodes { id, into } => {
            let (node, kept) =
                (require_vertex(catalogue, "id", &id)?, require_vertex(catalogue, "into", &into)?);
            merge(&mut draft, node, kept)?;
            (format!("Merged {} into {}", catalogue.name(node), catalogue.name(kept)), Some(into))
        }
        GraphEdit::AddEdge { edge } => {
            let edge = Ends::of(catalogue, &edge)?.absent()?;
            let last =
                catalogue.find_film(edge.film).and_then(|film| catalogue.billed_links(film).last());
            draft.set_edge(
                edge.relation,
                edge.film,
                edge.node,
                Some(last.map_or(0, |link| link.2.saturating_add(1))),
            );
            (format!("Added {}", edge.words), None)
        }
        GraphEdit::ChangeEdge { edge, to } => {
            let (old, new) =
                (Ends::of(catalogue, &edge)?.present()?, Ends::of(catalogue, &to)?.absent()?);
            draft.set_edge(old.relation, old.film, old.node, None);
            draft.set_edge(new.relation, new.film, new.node, old.place);
            (format!("Changed {} to {}", old.words, new.words), None)
        }
        GraphEdit::DeleteEdge { edge } => {
            let edge = Ends::of(catalogue, &edge)?.present()?;
            draft.set_edge(edge.relation, edge.film, edge.node, None);
            (format!("Deleted {}", edge.words), None)
        }
        GraphEdit::AddRelation { name, kind } => {
            let [name, kind] =
                [name, kind].map(|word| word.trim().to_lowercase().replace([' ', '-'], "_"));
            draft.add_relation(Relation { name: name.clone(), kind });
            (format!("Added the relation {name}"), None)
        }
    };
    Ok((draft.propose(summary), subject))
}

fn merge(draft: &mut Draft, node: Node, kept: Node) -> Result<()> {
    let catalogue = draft.catalogue;
    if catalogue.is_film(node) {
        return Err(Error::in_field(
            Code::Invalid,
            "id",
            "is a film's, whose ratings and orders cannot be moved",
        ));
    }
    if node == kept || catalogue.kind(node) != catalogue.kind(kept) {
        return Err(Error::in_field(
            Code::Invalid,
            "into",
            format!("must be another {}", catalogue.kind(node)),
        ));
    }
    let (from, to) = (&catalogue.node(node).id, &catalogue.node(kept).id);
    for (relation, film) in catalogue.links(node) {
        let film = &catalogue.film(film).id;
        if catalogue.place(relation, film, to).is_none() {
            draft.set_edge(relation, film, to, catalogue.place(relation, film, from));
        }
    }
    draft.remove(node);
    Ok(())
}

/// An edge that is or could be.
struct Ends<'a> {
    relation: &'a Relation,
    film: &'a FilmId,
    node: &'a NodeId,
    place: Option<u32>,
    words: String,
}

impl<'a> Ends<'a> {
    fn of(catalogue: &'a Catalogue, link: &Link) -> Result<Self> {
        let relation =
            (catalogue.find_relation(&link.relation).map(|number| &catalogue.relations[number]))
                .ok_or_else(|| Error::in_field(Code::Invalid, "relation", "is not in the graph"))?;
        let (film, node) = (
            require_vertex(catalogue, "film", &link.film)?,
            require_vertex(catalogue, "node", &link.node)?,
        );
        if !catalogue.is_film(film) || catalogue.kind(node) != relation.kind {
            return Err(Error::in_field(
                Code::Invalid,
                "relation",
                format!("must lead from a film to a {}", relation.kind),
            ));
        }
        let words =
            format!("{} —{}→ {}", catalogue.name(film), relation.name, catalogue.name(node));
        let (film, node) = (&catalogue.film(film).id, &catalogue.node(node).id);
        Ok(Self { relation, film, node, place: catalogue.place(relation, film, node), words })
    }

    fn present(self) -> Result<Self> {
        self.place
            .map(|_| self)
            .ok_or_else(|| Error::refused(Code::NotFound, "there is no such edge"))
    }

    fn absent(self) -> Result<Self> {
        self.place
            .map_or(Ok(self), |_| Err(Error::refused(Code::Conflict, "that edge is there already")))
    }
}
