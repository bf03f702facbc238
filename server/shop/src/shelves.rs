//! A shopper's own films: ratings, wishlist and library.

use std::cmp::Reverse;

use reelgraph_api::{
    Account, AccountId, Export, Film, FilmId, Mark, Page, PageQuery, RatedFilm, RatingsSort,
    Standing, Stars, Tuning,
};
use reelgraph_recommend::Item;
use reelgraph_store::RatingRecord;

use crate::{Error, Result, Shop, now, paging::page_by_key, view::View};

impl Shop {
    pub async fn standing(&self, shopper: &AccountId, id: &FilmId) -> Result<Standing> {
        let view = self.view();
        let film = view.catalogue.film(view.require_film("id", id)?);
        let [wishlisted, dismissed, ignored, owned] = self.store().marks_on(shopper, id).await?;
        self.0.tallies.note_opened(shopper, id);
        Ok(Standing {
            stars: self.store().rating(shopper, id).await?,
            wishlisted,
            owned,
            dismissed,
            ignored,
            watch_url: film.watch_url.clone().filter(|_| owned),
        })
    }

    /// `None` removes the rating.
    pub async fn rate(&self, shopper: AccountId, film: FilmId, stars: Option<Stars>) -> Result<()> {
        self.view().require_film("id", &film)?;
        let account = shopper.clone();
        let rated = self.change_totals(shopper, |store| async move {
            store.set_rating(&account, &film, stars, now()).await
        });
        rated.await?.then_some(()).ok_or_else(Error::account_deleted)?;
        if stars.is_some() {
            self.0.tallies.note_rating();
        }
        Ok(())
    }

    pub async fn ratings(
        &self,
        shopper: &AccountId,
        sort: RatingsSort,
        page: &PageQuery,
    ) -> Result<Page<RatedFilm>> {
        let view = self.view();
        let key = |(film, rating): &(Item, RatingRecord)| {
            let (halves, title) = match sort {
                RatingsSort::Latest => (0, String::new()),
                RatingsSort::Highest => (-i16::from(rating.stars.halves()), String::new()),
                RatingsSort::Lowest => (i16::from(rating.stars.halves()), String::new()),
                RatingsSort::Title => (0, view.catalogue.film(*film).title.to_lowercase()),
            };
            (halves, title, Reverse(rating.at), rating.film.clone())
        };
        page_by_key(self.latest_ratings(shopper, &view).await?, page, key, |rating| {
            show_rating(&view, rating)
        })
    }

    pub async fn mark(
        &self,
        shopper: &AccountId,
        mark: Mark,
        film: &FilmId,
        wanted: bool,
    ) -> Result<()> {
        self.view().require_film("id", film)?;
        let (account, film) = (shopper.clone(), film.clone());
        let marked = self.change_totals(shopper.clone(), |store| async move {
            store.set_mark(&account, mark, &film, wanted.then(now)).await
        });
        marked.await?.then_some(()).ok_or_else(Error::account_deleted)
    }

    pub async fn marked(
        &self,
        shopper: &AccountId,
        mark: Mark,
        page: &PageQuery,
    ) -> Result<Page<Film>> {
        self.page_of_films(self.store().marked(shopper, mark).await?, page)
    }

    pub async fn library(&self, shopper: &AccountId, page: &PageQuery) -> Result<Page<Film>> {
        self.page_of_films((0..).zip(self.owned(shopper).await?).collect(), page)
    }

    /// In the order of buying.
    pub async fn owned(&self, shopper: &AccountId) -> Result<Vec<FilmId>> {
        Ok(self
            .store()
            .orders(shopper)
            .await?
            .into_iter()
            .rev()
            .map(|order| order.film_id)
            .collect())
    }

    pub async fn export(&self, account: Account) -> Result<Export> {
        let (store, view, id) = (self.store(), self.view(), &account.id);
        let films = |marked: Vec<(_, FilmId)>| {
            marked
                .iter()
                .filter_map(|(_, id)| view.catalogue.find_film(id))
                .map(|film| view.show(film))
                .collect()
        };
        let export = Export {
            ratings: self
                .latest_ratings(id, &view)
                .await?
                .iter()
                .map(|rating| show_rating(&view, rating))
                .collect(),
            wishlist: films(store.marked(id, Mark::Wish).await?),
            dismissed: films(store.marked(id, Mark::Dismissed).await?),
            ignored: films(store.marked(id, Mark::Ignored).await?),
            tuning: Tuning::default(),
            orders: store.orders(id).await?,
            ledger: store.ledger(id).await?,
            imports: store.past_imports(id).await?,
            recommended: Vec::new(),
            account: account.clone(),
        };
        self.with_recommendations(export).await
    }

    async fn latest_ratings(
        &self,
        shopper: &AccountId,
        view: &View,
    ) -> Result<Vec<(Item, RatingRecord)>> {
        let mut ratings = self.store().ratings_of(shopper).await?;
        ratings.sort_by_key(|rating| Reverse(rating.at));
        Ok(ratings
            .into_iter()
            .filter_map(|rating| Some((view.catalogue.find_film(&rating.film)?, rating)))
            .collect())
    }

    /// The highest number first.
    fn page_of_films(&self, films: Vec<(i64, FilmId)>, page: &PageQuery) -> Result<Page<Film>> {
        let view = self.view();
        let found = |(number, id): (i64, FilmId)| {
            Some((view.catalogue.find_film(&id)?, (Reverse(number), id)))
        };
        page_by_key(
            films.into_iter().filter_map(found).collect(),
            page,
            |(_, key)| key.clone(),
            |&(film, _)| view.show(film),
        )
    }
}

fn show_rating(view: &View, (film, rating): &(Item, RatingRecord)) -> RatedFilm {
    RatedFilm { film: view.show(*film), stars: rating.stars, rated_at: rating.at }
}
