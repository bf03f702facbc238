//! Saves what is on the canvas, or a query's rows, as a file.

use std::fmt::Write;

use html_escape::encode_text;
use leptos::{prelude::*, wasm_bindgen::JsCast};
use reelgraph_api::spreadsheet_safe;

use super::{
    Console,
    scene::{Dot, Scene, colour},
};

pub fn buttons(console: Console) -> impl IntoView {
    type Format = (&'static str, &'static str, fn(&Scene) -> String);
    let formats: [Format; 3] = [
        ("SVG", "graph.svg", svg),
        ("CSV", "graph.csv", edge_list),
        ("JSON", "graph.json", |scene| {
            serde_json::to_string_pretty(&scene.subgraph()).expect("a subgraph serialises")
        }),
    ];
    let button = |(label, name, write): Format| {
        console.task.button("chip", label, move || save(name, &console.scene.with_value(write)))
    };
    formats.into_iter().map(button).collect_view()
}

pub fn save(name: &'static str, text: &str) {
    let blob = web_sys::Blob::new_with_str_sequence(&js_sys::Array::of1(&text.into()));
    if let Ok(url) = blob.and_then(|blob| web_sys::Url::create_object_url_with_blob(&blob)) {
        let link = document()
            .create_element("a")
            .expect("a is an element")
            .unchecked_into::<web_sys::HtmlAnchorElement>();
        link.set_href(&url);
        link.set_download(name);
        link.click();
        set_timeout(
            move || _ = web_sys::Url::revoke_object_url(&url),
            std::time::Duration::from_secs(60),
        );
    }
}

/// With a byte-order mark, without which Excel misreads accents.
pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let mut writer = csv::Writer::from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| spreadsheet_safe(cell)))
            .expect("rows are equally long");
    }
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("cells are text")
}

/// A row for each edge, and one for each node that has none here.
fn edge_list(scene: &Scene) -> String {
    let cells = |dot: Option<&Dot>| {
        dot.map(|dot| [&dot.vertex.id, &dot.vertex.name, &dot.vertex.kind].map(String::clone))
            .unwrap_or_default()
    };
    let row = |film, relation: &str, node| {
        [&cells(film)[..2], &[relation.to_owned()], &cells(node)].concat()
    };
    let mut linked = vec![false; scene.dots.len()];
    let mut rows =
        vec![["film_id", "film", "relation", "node_id", "node", "kind"].map(String::from).to_vec()];
    for (link, film, node) in &scene.lines {
        (linked[*film], linked[*node]) = (true, true);
        rows.push(row(scene.dots.get(*film), &link.relation, scene.dots.get(*node)));
    }
    for (dot, _) in scene.dots.iter().zip(linked).filter(|&(_, linked)| !linked) {
        rows.push(if dot.vertex.kind == "film" {
            row(Some(dot), "", None)
        } else {
            row(None, "", Some(dot))
        });
    }
    csv(rows)
}

fn svg(scene: &Scene) -> String {
    let [[left, top], [right, bottom]] = scene.bounds();
    let mut text = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="{:.0} {:.0} {:.0} {:.0}" font-family="sans-serif" font-size="11" text-anchor="middle">"#,
        left - 120.0,
        top - 40.0,
        right - left + 240.0,
        bottom - top + 80.0,
    );
    for (link, film, node) in &scene.lines {
        let ([x1, y1], [x2, y2], name) =
            (scene.dots[*film].at, scene.dots[*node].at, encode_text(&link.relation));
        _ = writeln!(
            text,
            r#"<path d="M{x1:.1} {y1:.1}L{x2:.1} {y2:.1}" stroke="silver"><title>{name}</title></path>"#
        );
    }
    for dot in &scene.dots {
        let ([x, y], radius, fill, name) =
            (dot.at, dot.radius(), colour(&dot.vertex.kind), encode_text(&dot.vertex.name));
        _ = writeln!(
            text,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}"/><text x="{x:.1}" y="{:.1}">{name}</text>"#,
            y + radius + 12.0
        );
    }
    text + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use reelgraph_api::{Subgraph, Vertex};

    use super::*;

    #[test]
    fn a_name_stays_text_in_a_spreadsheet_and_in_svg() {
        let name = "=1+1 </text><script>".to_owned();
        let mut scene = Scene::default();
        scene.add(
            Subgraph {
                vertices: vec![Vertex {
                    id: "a".into(),
                    kind: "person".into(),
                    name,
                    year: None,
                    degree: 0,
                }],
                links: vec![],
            },
            None,
        );
        assert!(edge_list(&scene).ends_with("\n,,,a,'=1+1 </text><script>,person\n"));
        assert!(svg(&scene).contains(">=1+1 &lt;/text&gt;&lt;script&gt;</text>"));
    }
}
