//! A film's "Similar films".

use std::sync::Arc;

use reelgraph_recommend::{Item, Ranked, best};

use crate::{Shop, view::View};

const SIMILAR_FILMS: usize = 12;
/// Beside the likeness of facts and synopses, which counts 1: that the same shoppers choose both,
/// and that both have one maker.
const SAME_SHOPPERS: f32 = 1.0;
const SAME_MAKER: f32 = 0.12;
/// Films this many years apart lose the most that years can cost, which is that share.
const AN_AGE: f32 = 40.0;
const AGE_COST: f32 = 0.3;

impl Shop {
    pub(crate) fn similar(&self, view: &View, film: Item) -> Arc<Vec<Item>> {
        let (catalogue, model) = (&view.catalogue, self.serving().for_similar());
        let key = (film, model.as_ref().map(|model| model.run), view.epoch());
        if let Some(known) = view.similar.get(&key) {
            return known;
        }
        let mut likeness = vec![0.0; catalogue.films.len()];
        view.content.add(&[(film, 1.0)], &mut likeness);
        for other in model.iter().flat_map(|model| model.liked_with(film, catalogue)) {
            likeness[other.item as usize] += SAME_SHOPPERS * other.score;
        }
        let (graph, makers) = (&catalogue.graph, catalogue.maker_weights());
        for &edge in
            graph.edges(film).iter().filter(|&&edge| makers[graph.stored_relation(edge)] > 0.0)
        {
            for made in graph
                .edges(edge.tail)
                .iter()
                .filter(|made| made.relation == graph.reversed(edge.relation))
            {
                likeness[made.tail as usize] += SAME_MAKER * makers[graph.stored_relation(edge)];
            }
        }
        let alike = (0..).zip(likeness).filter(|&(other, score)| score > 0.0 && other != film);
        let alike = best(alike.map(|(item, score)| Ranked { item, score }), 10 * SIMILAR_FILMS);
        let weighed =
            alike.into_iter().filter(|other| !catalogue.film(other.item).withdrawn).map(|other| {
                let years = catalogue.film(film).year.zip(catalogue.film(other.item).year);
                let apart = years
                    .map_or(0.5, |(own, its)| (f32::from(own.abs_diff(its)) / AN_AGE).min(1.0));
                // Popularity only settles what is close.
                let known = 0.02 * (view.totals(other.item).popularity() as f32).ln_1p();
                Ranked { score: other.score * (1.0 - AGE_COST * apart + known), ..other }
            });
        view.similar
            .put(key, Arc::new(best(weighed, SIMILAR_FILMS).iter().map(|pick| pick.item).collect()))
    }
}
