//! The home page's rows.

use std::collections::HashSet;

use rand::{SeedableRng, rngs::SmallRng, seq::IndexedRandom};
use reelgraph_api::{AccountId, Home, List, PageQuery, Row, RowTheme, Sort};
use reelgraph_recommend::Item;

use crate::{Result, Shop, now};

const ROW_LENGTH: usize = 14;
const DISCOVER_LENGTH: usize = 50;
const GENRE_ROWS: usize = 4;
/// "Discover" is reshuffled this often, so that Back finds it as it was.
const SHUFFLE_SECONDS: i64 = 600;

impl Shop {
    pub async fn home(&self, shopper: Option<&AccountId>) -> Result<Home> {
        let first_row = PageQuery { limit: Some(ROW_LENGTH), cursor: None };
        let from = match shopper {
            Some(shopper) => Some(self.standpoint(shopper).await?),
            None => None,
        };
        let view = from.as_ref().map_or_else(|| self.view(), |from| from.view.clone());
        let catalogue = &view.catalogue;
        let (mut shown, mut personal) = (HashSet::new(), [Vec::new(), Vec::new()]);
        if let Some(from) = &from {
            for (list, picks) in [List::ForYou, List::Ripples].into_iter().zip(&mut personal) {
                *picks = self
                    .page_of_picks(from, list, &first_row, &|film| !shown.contains(&film))
                    .await?
                    .items;
                shown.extend(picks.iter().filter_map(|pick| catalogue.find_film(&pick.film.id)));
            }
        }
        let mut rows = Vec::new();
        let mut add_row = |theme, length, candidates: &mut dyn Iterator<Item = Item>| {
            // A chart with its first places missing would be untrue.
            let is_chart = theme == RowTheme::TopRated;
            let films: Vec<_> = candidates
                .filter(|&film| {
                    from.as_ref().is_none_or(|from| from.allows(film))
                        && (shown.insert(film) || is_chart)
                })
                .take(length)
                .map(|film| view.show(film))
                .collect();
            rows.extend((!films.is_empty()).then_some(Row { theme, films }));
        };

        let popular = view.order(Sort::Popular);
        let mut chosen =
            popular.iter().copied().take_while(|&film| view.totals(film).popularity() > 0);
        add_row(RowTheme::Popular, ROW_LENGTH, &mut chosen);
        let top_rated = view.order(Sort::TopRated);
        let mut rated = top_rated.iter().copied().take_while(|&film| view.totals(film).count() > 0);
        add_row(RowTheme::TopRated, ROW_LENGTH, &mut rated);
        add_row(RowTheme::Newest, ROW_LENGTH, &mut view.order(Sort::Newest).iter().copied());
        if shopper.is_none() {
            let mut rng = SmallRng::seed_from_u64((now() / SHUFFLE_SECONDS) as u64);
            let mut shuffled =
                popular.choose_multiple(&mut rng, DISCOVER_LENGTH + 3 * ROW_LENGTH).copied();
            add_row(RowTheme::Discover, DISCOVER_LENGTH, &mut shuffled);
        }
        for &genre in view.genres.iter().take(GENRE_ROWS) {
            let members = catalogue.films_of(genre);
            let mut films =
                popular.iter().copied().filter(|film| members.binary_search(film).is_ok());
            add_row(RowTheme::Genre { genre: catalogue.show_node(genre) }, ROW_LENGTH, &mut films);
        }
        let [for_you, ripples] = personal;
        Ok(Home { for_you, ripples, rows })
    }
}
