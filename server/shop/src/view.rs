//! Everything that browsing reads, in memory.

use std::{
    collections::{HashMap, HashSet},
    sync::{Arc, OnceLock},
};

use parking_lot::{Mutex, RwLock};
use reelgraph_api::{self as api, Code, FilmId, Sort};
use reelgraph_import::matching::Matcher;
use reelgraph_recommend::{Baseline, Content, Item, Node};
use reelgraph_store::{Edit, Recount, Store};
use tokio::sync::RwLockWriteGuard;

use crate::{
    Error, ImageKind, Result,
    catalogue::{COUNTRY, Catalogue, Counts, GENRE, Totals},
    jobs::{STARTER_SOURCE, TMDB_SOURCE, tmdb_findings},
    poster,
    recent::Recent,
    recommendations::Kin,
    search::{Index, Matches, Word},
    selection::Columns,
    unique,
};

/// "Top rated" treats every film as having this many more ratings at the store's average.
const PRIOR_RATINGS: f64 = 25.0;

pub struct View {
    pub last_change: u64,
    pub demo: bool,
    pub tmdb: bool,
    pub catalogue: Catalogue,
    pub search: Arc<Index>,
    pub content: Arc<Content>,
    /// Digests of the synopses that came from TMDB, whose terms keep them out of any model.
    tmdb_summaries: Arc<HashSet<u64>>,
    /// With the epoch that it was made in.
    baseline: Mutex<Option<(usize, Arc<Baseline>)>>,
    /// Searches that match much of the catalogue, by their words and the [epoch](Self::epoch).
    pub broad_searches: Recent<(Vec<Word>, usize), Matches, 128>,
    pub columns: Columns,
    /// The largest first.
    pub genres: Vec<Node>,
    pub countries: Vec<Node>,
    counts: RwLock<Counts>,
    /// Each order that has been asked for.
    orders: Mutex<HashMap<Sort, Order>>,
    by_title: OnceLock<Vec<Item>>,
    kin: Vec<OnceLock<Kin>>,
    /// Each film's similar ones, by the run and the epoch that they were found in.
    pub similar: Recent<(Item, Option<u64>, usize), Vec<Item>, 2000>,
    matcher: OnceLock<Matcher>,
}

struct Order {
    films: Arc<[Item]>,
    /// False once a rating may have changed it.
    current: bool,
}

/// `field` is where the id came from, for the error.
pub fn require_film(catalogue: &Catalogue, field: &str, id: &FilmId) -> Result<Item> {
    catalogue
        .find_film(id)
        .ok_or_else(|| Error::in_field(Code::NotFound, field, "is that of no film"))
}

impl View {
    /// No rating is written from when counting starts until the guard is dropped.
    pub async fn load<'a>(
        store: &Store,
        ratings_gate: &'a tokio::sync::RwLock<()>,
    ) -> Result<(Arc<Self>, RwLockWriteGuard<'a, ()>)> {
        let (last_change, sources) = (store.last_change().await?, store.sources().await?);
        let holds = |name| sources.iter().any(|source| source.name == name);
        let catalogue = Catalogue::load(store).await?;
        let from_tmdb = tmdb_findings(store).await?;
        let summaries = from_tmdb
            .values()
            .flat_map(|answer| answer.findings().flat_map(|found| &found.summary));
        let tmdb_summaries = Arc::new(summaries.map(unique::number).collect());
        let content = content_of(&catalogue, &tmdb_summaries);
        let search = Arc::new(Index::of(&catalogue));
        let mut view =
            Self { tmdb_summaries, ..Self::new(last_change, search, content, catalogue) };
        (view.demo, view.tmdb) = (holds(STARTER_SOURCE), holds(TMDB_SOURCE));
        let guard = ratings_gate.write().await;
        *view.counts.get_mut() = Counts::load(store, &view.catalogue).await?;
        Ok((Arc::new(view), guard))
    }

    /// The view after the log's next entry. It has no totals until it takes them.
    pub fn with_catalogue(&self, catalogue: Catalogue, edits: &[Edit]) -> Self {
        let names = |film: &Option<Box<reelgraph_store::FilmRecord>>| {
            film.as_ref()
                .map(|film| (film.title.clone(), film.alternative_titles.clone(), film.year))
        };
        let renames = edits.iter().any(|edit| match edit {
            Edit::Film { before, after, .. } => names(before) != names(after),
            Edit::Node { .. } => true,
            Edit::Edge { .. } | Edit::Relation { .. } => false,
        });
        let search = if renames { Arc::new(Index::of(&catalogue)) } else { self.search.clone() };
        let keeps_content = edits.iter().all(|edit| match edit {
            Edit::Film { before: Some(before), after: Some(after), .. } => {
                before.summary == after.summary
            }
            Edit::Node { before, after, .. } => before.is_some() && after.is_some(),
            _ => false,
        });
        let content = if keeps_content {
            self.content.clone()
        } else {
            content_of(&catalogue, &self.tmdb_summaries)
        };
        Self {
            demo: self.demo,
            tmdb: self.tmdb,
            tmdb_summaries: self.tmdb_summaries.clone(),
            ..Self::new(self.last_change + 1, search, content, catalogue)
        }
    }

    pub fn take_totals(&self, earlier: &Self) {
        *self.counts.write() =
            earlier.counts.read().renumbered(&earlier.catalogue, &self.catalogue);
    }

    fn new(
        last_change: u64,
        search: Arc<Index>,
        content: Arc<Content>,
        catalogue: Catalogue,
    ) -> Self {
        let [genres, countries] = [GENRE, COUNTRY].map(|kind| {
            let mut nodes: Vec<_> = catalogue
                .nodes_of_kind(kind)
                .filter(|&node| catalogue.show_node(node).film_count > 0)
                .collect();
            nodes.sort_by_key(|&node| std::cmp::Reverse(catalogue.graph.edges(node).len()));
            nodes
        });
        Self {
            last_change,
            demo: false,
            tmdb: false,
            search,
            content,
            tmdb_summaries: Arc::default(),
            baseline: Mutex::default(),
            broad_searches: Recent::default(),
            columns: Columns::of(&catalogue),
            genres,
            countries,
            counts: RwLock::default(),
            orders: Mutex::default(),
            by_title: OnceLock::new(),
            matcher: OnceLock::new(),
            kin: catalogue.all_films().map(|_| OnceLock::new()).collect(),
            similar: Recent::default(),
            catalogue,
        }
    }

    pub fn require_film(&self, field: &str, id: &FilmId) -> Result<Item> {
        require_film(&self.catalogue, field, id)
    }

    pub fn epoch(&self) -> usize {
        self.counts.read().epoch()
    }

    pub fn rating_count(&self) -> u64 {
        self.counts.read().totals.iter().map(|totals| u64::from(totals.count())).sum()
    }

    pub fn matcher(&self) -> &Matcher {
        self.matcher.get_or_init(|| Matcher::new(&self.catalogue.films))
    }

    /// The untrained rule, on the catalogue and the totals as they now are.
    pub fn baseline(&self) -> Arc<Baseline> {
        let (mut held, epoch) = (self.baseline.lock(), self.epoch());
        held.take_if(|(made_in, _)| *made_in != epoch);
        let make = || {
            let popularity: Vec<_> =
                self.counts.read().totals.iter().map(Totals::popularity).collect();
            (epoch, Arc::new(Baseline::new(self.content.clone(), &popularity)))
        };
        held.get_or_insert_with(make).1.clone()
    }

    pub fn kin(&self, film: Item) -> &Kin {
        self.kin[film as usize].get_or_init(|| Kin::of(&self.catalogue, film))
    }

    /// Withdrawn films too.
    pub fn by_title(&self) -> &[Item] {
        self.by_title.get_or_init(|| {
            let mut films: Vec<_> = self.catalogue.all_films().collect();
            films.sort_by_cached_key(|&film| shelf_title(&self.catalogue.film(film).title));
            films
        })
    }

    pub fn totals(&self, film: Item) -> Totals {
        self.counts.read().totals[film as usize]
    }

    /// Each film's average rating, or 0.
    pub fn averages(&self) -> Vec<f32> {
        // To one decimal, as a card shows them.
        let shown = |average: f32| ((f64::from(average) * 10.0).round_ties_even() / 10.0) as f32;
        self.counts.read().totals.iter().map(|totals| totals.average().map_or(0.0, shown)).collect()
    }

    pub fn count(&self, recount: &Recount) {
        if self.counts.write().count(&self.catalogue, recount) {
            self.unsettle_orders();
        }
    }

    /// Takes all that one look at a shared store's log found.
    pub fn count_logged(&self, recounts: &[Recount]) {
        recounts.iter().for_each(|recount| self.count(recount));
        self.counts.write().forget_all_but(recounts);
    }

    fn unsettle_orders(&self) {
        for (sort, Order { current, .. }) in self.orders.lock().iter_mut() {
            *current &= matches!(sort, Sort::Title);
        }
    }

    /// Every film on sale, in order. Ties go to the more popular.
    pub fn order(&self, sort: Sort) -> Arc<[Item]> {
        let mut orders = self.orders.lock();
        let Order { films: order, current } = orders.entry(sort).or_insert_with(|| {
            let films = if sort == Sort::Title {
                self.by_title().to_vec()
            } else {
                self.catalogue.all_films().collect()
            };
            let on_sale = films.into_iter().filter(|&film| !self.catalogue.film(film).withdrawn);
            Order { films: on_sale.collect(), current: sort == Sort::Title }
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
        let counts = self.counts.read();
        let totals = &counts.totals;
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
            (first, std::cmp::Reverse(totals.popularity()))
        };
        let keys: Vec<_> = self.catalogue.films.iter().zip(totals.iter()).map(key).collect();
        drop(counts);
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
            withdrawn: record.withdrawn,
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

fn content_of(catalogue: &Catalogue, tmdb_summaries: &HashSet<u64>) -> Arc<Content> {
    let relations: Vec<_> = catalogue.relations.iter().map(|relation| &relation.name).collect();
    let is_own = |summary: &&str| {
        tmdb_summaries.is_empty() || !tmdb_summaries.contains(&unique::number(summary))
    };
    let summaries: Vec<_> = catalogue
        .films
        .iter()
        .map(|film| film.summary.as_deref().filter(is_own).unwrap_or_default())
        .collect();
    Arc::new(Content::of(&catalogue.graph, catalogue.films.len(), &relations, &summaries))
}

/// The Matrix stands under M.
fn shelf_title(title: &str) -> String {
    let title = deunicode::deunicode(title).to_lowercase();
    let rest = ["the ", "a ", "an "].iter().find_map(|article| title.strip_prefix(article));
    rest.unwrap_or(&title).trim_start_matches(|c: char| !c.is_alphanumeric()).to_owned()
}
