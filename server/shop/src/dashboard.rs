//! What the store counts, and the dashboard that shows it.

use std::collections::{BTreeMap, HashMap};

use parking_lot::Mutex;
use reelgraph_api::{AccountId, Code, Dashboard, Day, FilmId, Funnel, Period, Timestamp};
use reelgraph_store::Tally;

use crate::{Error, Result, Shop, accounts::is_imported, now, recent::Recent};

const DAY: Timestamp = 86_400;
const RATING: &str = "rating";
/// How far a shopper has gone with a recommendation, in order.
const STAGES: [&str; 3] = ["impression", "click", "purchase"];
const CLICK: usize = 1;
const PURCHASE: usize = 2;
/// Past this a shopper's oldest are forgotten, all at once.
const SHOWN_PER_SHOPPER: usize = 1000;

/// The model that showed a film, the day, and the stage reached.
type Shown = HashMap<FilmId, (&'static str, i64, usize)>;

/// Counts wait in memory and are saved each minute: a shared counter would slow every page.
#[derive(Default)]
pub struct Tallies {
    unsaved: Mutex<HashMap<(i64, &'static str, &'static str), u64>>,
    shown: Recent<AccountId, Mutex<Shown>, 5000>,
}

impl Tallies {
    fn count(&self, event: &'static str, model: &'static str) {
        *self.unsaved.lock().entry((now() / DAY, event, model)).or_default() += 1;
    }

    pub fn note_rating(&self) {
        self.count(RATING, "");
    }

    /// A film counts once a day for each shopper, for the first model that shows it.
    pub fn note_shown<'a>(
        &self,
        shopper: &AccountId,
        picks: impl Iterator<Item = (&'a FilmId, &'static str)>,
    ) {
        let shown = self.shown.get_or_default(shopper);
        let (mut shown, today) = (shown.lock(), now() / DAY);
        if shown.len() > SHOWN_PER_SHOPPER {
            shown.clear();
        }
        for (film, model) in picks {
            if shown.get(film).is_none_or(|&(_, day, _)| day < today) {
                shown.insert(film.clone(), (model, today, 0));
                self.count(STAGES[0], model);
            }
        }
    }

    pub fn note_opened(&self, shopper: &AccountId, film: &FilmId) {
        self.advance(shopper, film, CLICK);
    }

    pub fn note_bought(&self, shopper: &AccountId, film: &FilmId) {
        self.advance(shopper, film, PURCHASE);
    }

    fn advance(&self, shopper: &AccountId, film: &FilmId, stage: usize) {
        let Some(shown) = self.shown.get(shopper) else { return };
        if let Some((model, day, reached)) = shown.lock().get_mut(film)
            && *day + 1 >= now() / DAY
        {
            STAGES[..=stage].iter().skip(*reached + 1).for_each(|event| self.count(event, model));
            *reached = stage.max(*reached);
        }
    }
}

impl Shop {
    pub(crate) async fn save_tallies(&self) -> Result<()> {
        let unsaved = std::mem::take(&mut *self.0.tallies.unsaved.lock());
        let tally = |(&(day, event, model), &count): (&(_, &str, &str), _)| Tally {
            day,
            event: event.into(),
            model: model.into(),
            count,
        };
        if unsaved.is_empty() {
            return Ok(());
        }
        let saved = self.store().add_tallies(unsaved.iter().map(tally).collect()).await;
        Ok(saved.inspect_err(|_| {
            let mut kept = self.0.tallies.unsaved.lock();
            unsaved.into_iter().for_each(|(key, count)| *kept.entry(key).or_default() += count);
        })?)
    }

    /// Names, meanings and values, for an operator's monitoring.
    pub fn gauges(&self) -> [(&'static str, &'static str, u64); 5] {
        let view = self.view();
        [
            ("database_up", "Whether the database answers", self.is_ready().into()),
            ("films", "Films in the catalogue", view.catalogue.films.len() as u64),
            ("ratings", "Ratings of those films", view.rating_count()),
            (
                "last_change",
                "The entry of the change log that this node has reached",
                view.last_change,
            ),
            (
                "serving_run",
                "The training run that fills For you",
                self.serving().lineup.for_you.unwrap_or(0),
            ),
        ]
    }

    pub async fn dashboard(&self, period: Period) -> Result<Dashboard> {
        let length = i64::from(period.days.unwrap_or(30));
        if !(1..=365).contains(&length) {
            return Err(Error::in_field(Code::Invalid, "days", "must be from 1 to 365"));
        }
        self.save_tallies().await?;
        let (store, first) = (self.store(), now() / DAY + 1 - length);
        let mut days: BTreeMap<i64, Day> = (first..first + length)
            .map(|day| (day, Day { starts_at: day * DAY, ..Day::default() }))
            .collect();
        store
            .each_sale(|at, cents| {
                if let Some(day) = days.get_mut(&(at / DAY)) {
                    day.sales_cents.0 += cents.0;
                    day.orders += 1;
                }
            })
            .await?;
        let mut accounts = 0;
        store
            .each_account(|account| {
                if !is_imported(&account.id) {
                    accounts += 1;
                    days.entry(account.created_at / DAY).and_modify(|day| day.sign_ups += 1);
                }
            })
            .await?;
        let mut models: BTreeMap<String, Funnel> = BTreeMap::new();
        for Tally { day, event, model, count } in store.tallies(first).await? {
            match STAGES.iter().position(|stage| *stage == event) {
                None => _ = days.entry(day).and_modify(|day| day.ratings += count),
                Some(stage) => {
                    let funnel = models
                        .entry(model.clone())
                        .or_insert(Funnel { model, ..Funnel::default() });
                    *[&mut funnel.impressions, &mut funnel.clicks, &mut funnel.purchases][stage] +=
                        count;
                }
            }
        }
        let view = self.view();
        Ok(Dashboard {
            films: view.catalogue.films.len(),
            accounts,
            ratings: view.rating_count(),
            days: days.into_values().collect(),
            models: models.into_values().collect(),
        })
    }
}
