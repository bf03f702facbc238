//! Charts, as SVG that stretches to its box. Their labels are HTML, so they keep their size.

use leptos::prelude::*;

/// A colour for each series, by class.
const SERIES: usize = 5;

fn frame(
    label: String,
    scale: [String; 2],
    ends: [String; 2],
    width: usize,
    marks: AnyView,
) -> AnyView {
    let ([top, bottom], [first, last]) = (scale, ends);
    view! {
        <div class="chart">
            <p class="scale"><span>{top}</span><span>{bottom}</span></p>
            <svg viewBox=format!("0 0 {width} 100") preserveAspectRatio="none" role="img" aria-label=label>{marks}</svg>
            <p class="ends"><span>{first}</span><span>{last}</span></p>
        </div>
    }
    .into_any()
}

/// Each bar has a name and a value, which `show` puts in words.
pub fn bars(label: String, values: Vec<(String, u64)>, show: fn(u64) -> String) -> AnyView {
    let top = values.iter().map(|&(_, value)| value).max().unwrap_or(0).max(1);
    let ends = [values.first(), values.last()]
        .map(|end| end.map(|(name, _)| name.clone()).unwrap_or_default());
    let bar = |(place, (name, value)): (usize, &(String, u64))| {
        let height = (value * 100).div_ceil(top);
        view! {
            <rect x=place * 10 + 1 y=100 - height width="8" height=height>
                {leptos::svg::title().child(format!("{name}: {}", show(*value)))}
            </rect>
        }
    };
    frame(
        label,
        [show(top), show(0)],
        ends,
        values.len() * 10,
        values.iter().enumerate().map(bar).collect_view().into_any(),
    )
}

/// One line for each named series of values, by epoch.
pub fn lines(label: &str, series: Vec<(String, Vec<f64>)>) -> AnyView {
    let values = || series.iter().flat_map(|(_, values)| values).copied();
    let (Some(low), Some(high)) = (values().reduce(f64::min), values().reduce(f64::max)) else {
        return ().into_any();
    };
    let longest = series.iter().map(|(_, values)| values.len()).max().unwrap_or(1);
    let line = |(number, (_, values)): (usize, &(String, Vec<f64>))| {
        let point = |(at, value): (usize, &f64)| {
            format!("{at},{}", (98.0 - 96.0 * (value - low) / (high - low).max(1e-9)) as i32)
        };
        let points: Vec<_> = values.iter().enumerate().map(point).collect();
        view! { <polyline class=format!("series-{}", number % SERIES) points=points.join(" ") /> }
    };
    let key = |(number, (name, _)): (usize, &(String, Vec<f64>))| view! { <li class=format!("series-{}", number % SERIES)>{name.clone()}</li> };
    let marks = series.iter().enumerate().map(line).collect_view().into_any();
    let chart = frame(
        label.to_owned(),
        [high, low].map(|value| format!("{value:.3}")),
        ["1".to_owned(), longest.to_string()],
        (longest - 1).max(1),
        marks,
    );
    view! {
        <figure>
            <figcaption>{label.to_owned()}</figcaption>
            {chart}
            <ul class="key">{series.iter().enumerate().map(key).collect_view()}</ul>
        </figure>
    }
    .into_any()
}
