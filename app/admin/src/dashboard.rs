//! Sales, sign-ups, ratings, and what came of each model's picks.

use leptos::prelude::*;
use reelgraph_api::{Cents, Dashboard, Day, Funnel, Period};
use reelgraph_app::{
    language::fill,
    loading::{fetch, loaded},
    location::{link, use_parameter},
    widgets::Heading,
};

use crate::{
    parts::{Panel, bars, cells, grid, grouped},
    words::translator,
};

pub fn page() -> AnyView {
    let (t, asked) = (translator(), use_parameter("days"));
    let days = Memo::new(move |_| asked.get().and_then(|days| days.parse().ok()).unwrap_or(30_u16));
    let figures = fetch(
        move || days.get(),
        |client, days| async move { client.dashboard(Period { days: Some(days) }).await },
    );
    let period = move |length: u16| {
        view! {
            <a class="chip" href=link("/admin", &[("days", &length.to_string())]) aria-current=move || (days.get() == length).then_some("true")>
                {fill(t("{} days"), &[&length])}
            </a>
        }
    };
    view! {
        <div class="head">
            <Heading text=t("Dashboard") />
            <div class="chips">{[7, 30, 90, 365].into_iter().map(period).collect_view()}</div>
        </div>
        {loaded(figures, show)}
    }
    .into_any()
}

fn show(dashboard: Dashboard) -> AnyView {
    let t = translator();
    let chart = |title: &'static str, value: fn(&Day) -> u64, show: fn(u64) -> String| {
        let values: Vec<_> =
            dashboard.days.iter().map(|day| (utc_day(day.starts_at), value(day))).collect();
        let total = show(values.iter().map(|&(_, value)| value).sum());
        let chart = bars(fill(t("{} by day, {} in all"), &[&title, &total]), values, show);
        view! { <Panel title><p class="balance">{total}</p>{chart}</Panel> }
    };
    let charts = [
        chart(t("Sales"), |day| day.sales_cents.0 as u64, |cents| Cents(cents as i64).to_string()),
        chart(t("Orders"), |day| day.orders, grouped),
        chart(t("Sign-ups"), |day| day.sign_ups, grouped),
        chart(t("Ratings"), |day| day.ratings, grouped),
    ];
    let stock = fill(
        t("The store has {} films, {} accounts and {} ratings, counting imported ratings."),
        &[&grouped(dashboard.films), &grouped(dashboard.accounts), &grouped(dashboard.ratings)],
    );
    let row = |funnel: Funnel| {
        let name = match &*funnel.model {
            "baseline" => t("The built-in rule").to_owned(),
            "quota" => t("Same makers or genre").to_owned(),
            "new" => t("Unrated films by liked makers").to_owned(),
            "genre" => t("Filled from liked genres").to_owned(),
            "popular" => t("Filled from popular films").to_owned(),
            _ => funnel.model,
        };
        cells![
            name,
            grouped(funnel.impressions),
            rate(funnel.clicks, funnel.impressions),
            rate(funnel.purchases, funnel.impressions)
        ]
    };
    let models = match dashboard.models.is_empty() {
        true => {
            view! { <p>{t("No recommendations have been shown in this period.")}</p> }.into_any()
        }
        false => grid(
            t("Models"),
            &[t("Model"), t("Impressions"), t("Clicks"), t("Purchases")],
            dashboard.models.into_iter().map(row),
        ),
    };
    view! {
        <p class="count">{stock}</p>
        <div class="tiles">{Vec::from(charts)}</div>
        <Panel title=t("What came of recommendations")>
            {models}
            <p class="hint">{t("A film counts once a day for each shopper. Ranges are 95% intervals: where two overlap, the difference may be chance.")}</p>
        </Panel>
    }
    .into_any()
}

/// A count, its share, and Wilson's 95% interval for that share.
fn rate(count: u64, out_of: u64) -> AnyView {
    let (sample, z_squared) = (out_of.max(count).max(1) as f64, 3.84);
    let share = count as f64 / sample;
    let centre = (count as f64 + z_squared / 2.0) / (sample + z_squared);
    let reach = (z_squared * (sample * share * (1.0 - share) + z_squared / 4.0)).sqrt()
        / (sample + z_squared);
    let range =
        format!("{:.1}–{:.1}%", (centre - reach).max(0.0) * 100.0, (centre + reach) * 100.0);
    view! {
        {format!("{} · {:.1}% ", grouped(count), share * 100.0)}
        <small>{range}</small>
        <meter aria-hidden="true" value=format!("{share:.3}")></meter>
    }
    .into_any()
}

/// The server counts by these days, whatever the reader's zone.
fn utc_day(at: reelgraph_api::Timestamp) -> String {
    let day = |moment: time::UtcDateTime| format!("{} UTC", moment.date());
    time::UtcDateTime::from_unix_timestamp(at).map(day).unwrap_or_default()
}
