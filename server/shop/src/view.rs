//! Everything that browsing reads, in memory.

use std::{collections::HashMap, sync::Arc};

use parking_lot::{Mutex, RwLock};
use reelgraph_api::{self as api, Code, FilmId, Sort, Stars};
use reelgraph_recommend::{Item, Node};
use reelgraph_store::{ImageKind, Store};
use tokio::sync::RwLockWriteGuard;

use crate::{
    Error, Result,
    catalogue::{COUNTRY, Catalogue, GENRE, Totals},
    jobs::holds_starter,
    poster,
    search::Index,
};

/// "Top rated" treats every film as having this many more ratings at the store's average.
const PRIOR_RATINGS: f64 = 25.0;

pub struct View {
    pub last_change: u64,
    pub demo: bool,
    pub catalogue: Catalogue,
    pub search: Index,
    /// The largest first.
    pub genres: Vec<Node>,
    pub countries: Vec<Node>,
    totals: RwLock<Vec<Totals>>,
    /// Each order that has been asked for.
    orders: Mutex<HashMap<Sort, Order>>,
}

struct Order {
    films: Arc<[Item]>,
    /// False once a rating may have changed it.
    current: bool,
}

impl View {
    /// No rating is written from when counting starts until the guard is dropped.
    pub async fn load<'a>(
        store: &Store,
        ratings_gate: &'a tokio::sync::RwLock<()>,
    ) -> Result<(Arc<Self>, RwLockWriteGuard<'a, ()>)> {
        let last_change = store.last_change().await?;
        let demo = holds_starter(store).await?;
        let catalogue = Catalogue::load(store).await?;
        let search = Index::of(&catalogue);
        let [genres, countries] = [GENRE, COUNTRY].map(|kind| {
            let mut nodes: Vec<_> = catalogue.nodes_of_kind(kind).collect();
            nodes.sort_by_key(|&node| std::cmp::Reverse(catalogue.graph.edges(node).len()));
            nodes
        });

        let guard = ratings_gate.write().await;
        let mut totals = vec![Totals::default(); catalogue.films.len()];
        let count = |rating: reelgraph_store::RatingRecord| {
            if let Some(film) = catalogue.find_film(&rating.film) {
                totals[film as usize].replace(None, Some(rating.stars));
            }
        };
        store.each_rating(count).await?;
        let (totals, orders) = (RwLock::new(totals), Mutex::default());
        Ok((
            Arc::new(Self {
                last_change,
                demo,
                catalogue,
                search,
                genres,
                countries,
                totals,
                orders,
            }),
            guard,
        ))
    }

    /// `field` is where the id came from, for the error.
    pub fn require_film(&self, field: &str, id: &FilmId) -> Result<Item> {
        self.catalogue
            .find_film(id)
            .ok_or_else(|| Error::in_field(Code::NotFound, field, "is that of no film"))
    }

    pub fn totals(&self, film: Item) -> Totals {
        self.totals.read()[film as usize]
    }

    pub fn replace_rating(&self, film: &FilmId, old: Option<Stars>, new: Option<Stars>) {
        let Some(film) = self.catalogue.find_film(film) else { return };
        self.totals.write()[film as usize].replace(old, new);
        for (sort, Order { current, .. }) in self.orders.lock().iter_mut() {
            *current &= matches!(sort, Sort::Title);
        }
    }

    /// Every film in order. Ties go to the more popular.
    pub fn order(&self, sort: Sort) -> Arc<[Item]> {
        let mut orders = self.orders.lock();
        let Order { films: order, current } = orders.entry(sort).or_insert_with(|| Order {
            films: self.catalogue.all_films().collect(),
            current: false,
        });
        if !*current {
            // A rating leaves the old order nearly right, and a stable sort is quick on that.
            let mut films = order.to_vec();
            self.sort(&mut films, sort);
            (*order, *current) = (films.into(), true);
        }
        order.clone()
    }

    fn sort(&self, films: &mut [Item], sort: Sort) {
        if sort == Sort::Title {
            return films.sort_by_cached_key(|&film| shelf_title(&self.catalogue.film(film).title));
        }
        let totals = self.totals.read();
        let ratings: f64 = totals.iter().map(|totals| f64::from(totals.count())).sum();
        let mean = totals.iter().map(Totals::sum).sum::<f64>() / ratings.max(1.0);
        let key = |(film, totals): (&reelgraph_store::FilmRecord, &Totals)| {
            let first = match sort {
                Sort::Popular | Sort::Title => 0,
                Sort::TopRated if totals.count() == 0 => 0,
                Sort::TopRated => {
                    let average = (totals.sum() + PRIOR_RATINGS * mean)
                        / (f64::from(totals.count()) + PRIOR_RATINGS);
                    (average * -1e6) as i64
                }
                Sort::Newest => film.year.map_or(0, |year| -i64::from(year)),
                Sort::Oldest => film.year.map_or(i64::MAX, i64::from),
                Sort::Cheapest => film.price_cents.0,
            };
            (first, std::cmp::Reverse(totals.likes()))
        };
        let keys: Vec<_> = self.catalogue.films.iter().zip(totals.iter()).map(key).collect();
        drop(totals);
        films.sort_by_key(|&film| (keys[film as usize], film));
    }

    pub fn show(&self, film: Item) -> api::Film {
        let (record, totals) = (self.catalogue.film(film), self.totals(film));
        let genres: Vec<String> = self.catalogue.genres(film).map(str::to_owned).collect();
        api::Film {
            id: record.id.clone(),
            title: record.title.clone(),
            year: record.year,
            genres,
            price_cents: record.price_cents,
            poster_url: self.picture_url(film, ImageKind::Poster).expect("every film has a poster"),
            rating_average: totals.average(),
            rating_count: totals.count(),
        }
    }

    /// What changes when the picture does, or `None` when there is no picture.
    pub fn picture_version(&self, film: Item, kind: ImageKind) -> Option<String> {
        let record = self.catalogue.film(film);
        match kind {
            ImageKind::Still => record.still.clone(),
            ImageKind::Poster => {
                record.poster.clone().or_else(|| Some(self.poster_brief(film).version()))
            }
        }
    }

    pub fn picture_url(&self, film: Item, kind: ImageKind) -> Option<String> {
        let (id, version) = (&self.catalogue.film(film).id, self.picture_version(film, kind)?);
        Some(format!("{}/films/{id}/{}?v={version}", api::PREFIX, kind.name()))
    }

    pub fn poster_brief(&self, film: Item) -> poster::Brief<'_> {
        let (catalogue, record) = (&self.catalogue, self.catalogue.film(film));
        let director = catalogue.links(film).find(|(relation, _)| relation.name == "director");
        poster::Brief {
            title: &record.title,
            year: record.year,
            genre: catalogue.genres(film).next(),
            director: director.map(|(_, person)| catalogue.node(person).name.as_str()),
        }
    }
}

/// The Matrix stands under M.
fn shelf_title(title: &str) -> String {
    let title = deunicode::deunicode(title).to_lowercase();
    let rest = ["the ", "a ", "an "].iter().find_map(|article| title.strip_prefix(article));
    rest.unwrap_or(&title).trim_start_matches(|c: char| !c.is_alphanumeric()).to_owned()
}
