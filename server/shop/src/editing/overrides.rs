//! A film's overrides, on its form.

use reelgraph_api::{self as api, Code, EditableFilm, FilmId};
use reelgraph_recommend::Item;
use reelgraph_store::{Override, Part};

use super::Proposal;
use crate::{Error, Result, Shop, catalogue::Catalogue};

impl Shop {
    pub(super) async fn shown_overrides(
        &self,
        catalogue: &Catalogue,
        film: Item,
    ) -> Result<Vec<api::Override>> {
        Ok(self.overrides_on(catalogue, film).await?.into_iter().map(|(_, shown)| shown).collect())
    }

    /// Lets the next import set it again.
    pub async fn release_override(&self, by: &str, id: FilmId, key: &str) -> Result<EditableFilm> {
        let view = self.view();
        let film = view.require_film("id", &id)?;
        let found = self
            .overrides_on(&view.catalogue, film)
            .await?
            .into_iter()
            .find(|(_, shown)| shown.key == key);
        let (held, shown) = found
            .ok_or_else(|| Error::in_field(Code::NotFound, "key", "is that of no override"))?;
        let summary = format!(
            "Let imports set {} of {}",
            shown.name.unwrap_or(shown.field),
            view.catalogue.name(film)
        );
        let proposal =
            Proposal { flips: vec![(held, false)], ..Proposal::new(summary, Vec::new()) };
        self.change(by, |_| Ok(proposal)).await?;
        self.editable_film(&id).await
    }

    /// Its own, and those on the names of its credits.
    async fn overrides_on(
        &self,
        catalogue: &Catalogue,
        film: Item,
    ) -> Result<Vec<(Override, api::Override)>> {
        let mut found = Vec::new();
        for held in self.store().overrides_of(catalogue.id(film)).await? {
            let shown = match held.part.clone() {
                Part::Field(field) => {
                    api::Override { key: field.clone(), field, name: None, removed: false }
                }
                Part::DeletedEdge { relation, node } => api::Override {
                    key: format!("{relation}:{node}"),
                    name: Some(
                        catalogue
                            .find(&node)
                            .map_or(&*node, |node| catalogue.name(node))
                            .to_owned(),
                    ),
                    field: relation,
                    removed: true,
                },
                Part::Deleted => continue,
            };
            found.push((held, shown));
        }
        let named =
            |(_, node)| (Override::new(catalogue.id(node), Part::Field("name".to_owned())), false);
        let renamed = self.store().due_flips(catalogue.links(film).map(named).collect()).await?;
        for (held, _) in renamed {
            let credit =
                catalogue.links(film).find(|&(_, node)| catalogue.id(node) == held.subject);
            if let Some((relation, node)) =
                credit.filter(|_| found.iter().all(|(other, _)| *other != held))
            {
                let (key, name) =
                    (format!(":{}", held.subject), Some(catalogue.name(node).to_owned()));
                found.push((
                    held,
                    api::Override { key, field: relation.name.clone(), name, removed: false },
                ));
            }
        }
        Ok(found)
    }
}
