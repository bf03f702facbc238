//! "See as this shopper": their seeds, list, scores and reasons, and why a film is missing.

use leptos::prelude::*;
use reelgraph_api::{Placing, ScoredPick, Seed, ShopperView, Verdict, Vertex};
use reelgraph_app::{
    language::{fill, texts},
    location::film_link,
};

use crate::{
    parts::{Panel, Picker, Task, cells, grid, grouped},
    words::{Translator, translator},
};

pub fn see_as(shopper: ShopperView) -> AnyView {
    let (t, texts, task, name) = (translator(), texts(), Task::new(), shopper.account.handle());
    let basis = match (shopper.model, shopper.live) {
        (None, _) if shopper.seed_count == 0 => {
            t("They have chosen nothing yet, so this list is made of popular films.").to_owned()
        }
        (None, _) => {
            t("The built-in rule made this list, from sales and what films share.").to_owned()
        }
        (Some(model), true) => fill(
            t("Scored live by {}, as they are shopping now or their history has changed."),
            &[&model],
        ),
        (Some(model), false) => fill(t("The list that {} stored in training."), &[&model]),
    };
    let tuned = (shopper.discovery != 0).then(|| {
        fill(
            t("Their slider is at {}, from -2 for familiar to 2 for obscure."),
            &[&shopper.discovery],
        )
    });
    let row = |(ScoredPick { pick, score }, place): (ScoredPick, usize)| {
        let film = view! { <a href=film_link(&pick.film.id)>{pick.film.title}</a> };
        cells![place, film, score.map(|score| format!("{score:.2}")), texts.reason(&pick.reason)]
    };
    let list = grid(
        t("Their list"),
        &["#", t("Film"), t("Score"), t("Reason")],
        shopper.picks.into_iter().zip(1..).map(row),
    );
    let seed = |seed: Seed| {
        let how =
            seed.stars.map_or(t("wishlisted or bought").to_owned(), |stars| format!("{stars} ★"));
        view! { <a class="chip" href=film_link(&seed.film.id)>{seed.film.title}" "<small>{how}</small></a> }
    };
    let seeds = fill(
        t("Seeds: the latest {} of {} liked films"),
        &[&shopper.seeds.len(), &grouped(shopper.seed_count)],
    );
    let look_up = Callback::new(move |film: Vertex| {
        let name = name.clone();
        task.run(|client| async move { Ok(verdict(t, &client.placing(&name, &film.id).await?)) });
    });
    let chips = shopper.seeds.into_iter().map(seed).collect_view();
    view! {
        <Panel title=t("See as this shopper")>
            <p>{basis}" "{tuned}</p>
            <details><summary>{seeds}</summary><div class="chips">{chips}</div></details>
            <Picker id="missing" label=t("Why is a film missing?") kind=Some("film".to_owned()) choose=look_up />
            {task.status()}
            {list}
        </Panel>
    }
    .into_any()
}

fn verdict(t: Translator, placing: &Placing) -> String {
    let template = match (placing.verdict, placing.place) {
        (Verdict::Listed, _) => t("{} is in their list, at number {}."),
        (Verdict::Withdrawn, _) => t("{} is withdrawn."),
        (Verdict::Owned, _) => t("They own {}."),
        (Verdict::Rated, _) => t("They have rated {}."),
        (Verdict::Wishlisted, _) => t("{} is on their wishlist already."),
        (Verdict::Dismissed, _) => t("They said that they are not interested in {}."),
        (Verdict::UnknownToModel, _) => t("{} was added after the model was trained."),
        (Verdict::Outranked, Some(_)) => {
            t("The model ranks {} at number {}, below the end of their list.")
        }
        (Verdict::Outranked, None) => t("{} ranks below the end of their list."),
    };
    fill(template, &[&placing.film.title, &grouped(placing.place.unwrap_or(0))])
}
