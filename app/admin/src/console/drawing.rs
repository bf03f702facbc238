//! Paints a scene.

use std::{
    collections::{BTreeMap, HashSet},
    f64::consts::TAU,
};

use leptos::{prelude::window, wasm_bindgen::JsCast};
use reelgraph_api::Link;
use reelgraph_app::language::Texts;
use web_sys::{CanvasRenderingContext2d as Pen, HtmlCanvasElement};

use super::{
    Selection,
    motion::RING_GAP,
    scene::{Dot, Point, Scene, colour},
};

const MOST_LABELS: usize = 160;
const LONGEST_LABEL: usize = 30;
/// Labels claim cells of this size, and one that finds a cell taken is left out.
const CELL: Point = [14.0, 8.0];
/// With more edges than this only those that stand out are named.
const NAMED_EDGES: usize = 45;

struct Painter<'a> {
    pen: Pen,
    scene: &'a Scene,
    size: Point,
    /// Where each dot is on the screen.
    spots: Vec<Point>,
    taken: HashSet<(i32, i32)>,
    ink: String,
    paper: String,
    accent: String,
}

pub fn draw(
    canvas: &HtmlCanvasElement,
    size: Point,
    scene: &Scene,
    selected: Option<&Selection>,
    texts: &Texts,
) {
    let density = window().device_pixel_ratio();
    let pixels = size.map(|side| (side * density) as u32);
    if [canvas.width(), canvas.height()] != pixels {
        canvas.set_width(pixels[0]);
        canvas.set_height(pixels[1]);
    }
    let (Ok(Some(pen)), Ok(Some(style))) =
        (canvas.get_context("2d"), window().get_computed_style(canvas))
    else {
        return;
    };
    let [ink, paper, accent] = ["color", "background-color", "caret-color"]
        .map(|name| style.get_property_value(name).unwrap_or_default());
    let spots = scene.dots.iter().map(|dot| scene.camera.to_screen(dot.at, size)).collect();
    let mut painter = Painter {
        pen: pen.unchecked_into(),
        scene,
        size,
        spots,
        taken: HashSet::new(),
        ink,
        paper,
        accent,
    };
    _ = painter.pen.set_transform(density, 0.0, 0.0, density, 0.0, 0.0);
    painter.pen.clear_rect(0.0, 0.0, size[0], size[1]);

    let chosen = [selected, scene.hovered.as_ref()];
    let dot_stands_out = |dot: &Dot| {
        chosen.iter().any(|one| matches!(one, Some(Selection::Vertex(id)) if *id == dot.vertex.id))
    };
    let line_stands_out = |link: &Link| {
        scene.marked.contains(link)
            || chosen.iter().any(|one| matches!(one, Some(Selection::Edge(edge)) if edge == link))
    };
    painter.rings();
    painter.lines(&|_| true, &painter.ink, 0.22, 1.0);
    if let Some(Selection::Vertex(id)) = &scene.hovered {
        painter.lines(&|link| link.film == *id || link.node == *id, &painter.ink, 0.6, 1.0);
    }
    painter.lines(&line_stands_out, &painter.accent, 1.0, 2.5);
    painter.dots(&dot_stands_out);
    painter.names(&dot_stands_out);
    let all_named = scene.lines.len() <= NAMED_EDGES && scene.camera.zoom > 0.8;
    painter.relations(&|link| all_named || line_stands_out(link), texts);
}

impl Painter<'_> {
    fn radius(&self, dot: &Dot) -> f64 {
        (dot.radius() * self.scene.camera.zoom.powf(0.7)).max(2.0)
    }

    fn circle(&self, [x, y]: Point, radius: f64) {
        self.pen.move_to(x + radius, y);
        _ = self.pen.arc(x, y, radius, 0.0, TAU);
    }

    fn stroke(&self, colour: &str, opacity: f64, width: f64) {
        self.pen.set_stroke_style_str(colour);
        self.pen.set_global_alpha(opacity);
        self.pen.set_line_width(width);
        self.pen.stroke();
        self.pen.set_global_alpha(1.0);
    }

    fn rings(&self) {
        let camera = self.scene.camera;
        self.pen.begin_path();
        for ring in
            0..self.scene.dots.iter().filter_map(|dot| dot.ring).max().map_or(0, |last| last + 1)
        {
            self.circle(
                camera.to_screen([0.0; 2], self.size),
                (ring as f64 + 0.8) * RING_GAP * camera.zoom,
            );
        }
        self.stroke(&self.accent, 0.35, 1.5);
    }

    fn lines(&self, wanted: &dyn Fn(&Link) -> bool, colour: &str, opacity: f64, width: f64) {
        // One path of many lines that cross is far slower to fill in than many short ones.
        let lines: Vec<_> = self.scene.lines.iter().filter(|line| wanted(&line.0)).collect();
        self.pen.begin_path();
        self.stroke(colour, opacity, width);
        self.pen.set_global_alpha(opacity);
        for &(_, film, node) in lines {
            self.pen.begin_path();
            self.pen.move_to(self.spots[film][0], self.spots[film][1]);
            self.pen.line_to(self.spots[node][0], self.spots[node][1]);
            self.pen.stroke();
        }
        self.pen.set_global_alpha(1.0);
    }

    fn dots(&self, stands_out: &dyn Fn(&Dot) -> bool) {
        let mut by_kind: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (place, dot) in
            self.scene.dots.iter().enumerate().filter(|&(place, _)| self.in_view(self.spots[place]))
        {
            by_kind.entry(&dot.vertex.kind).or_default().push(place);
        }
        for (kind, places) in by_kind {
            self.pen.set_fill_style_str(&colour(kind));
            for place in places {
                self.pen.begin_path();
                self.circle(self.spots[place], self.radius(&self.scene.dots[place]));
                self.pen.fill();
            }
        }
        for (dot, &spot) in
            self.scene.dots.iter().zip(&self.spots).filter(|(dot, _)| dot.pinned || stands_out(dot))
        {
            self.pen.begin_path();
            self.circle(spot, self.radius(dot) + if stands_out(dot) { 4.0 } else { 0.0 });
            self.stroke(if stands_out(dot) { &self.accent } else { &self.ink }, 1.0, 2.0);
        }
    }

    fn in_view(&self, spot: Point) -> bool {
        [0, 1].iter().all(|&axis| (-40.0..self.size[axis] + 40.0).contains(&spot[axis]))
    }

    /// The best connected get their names first, and zooming in makes room for the rest.
    fn names(&mut self, stands_out: &dyn Fn(&Dot) -> bool) {
        let dots = &self.scene.dots;
        let mut places: Vec<_> =
            (0..dots.len()).filter(|&place| self.in_view(self.spots[place])).collect();
        places.sort_by_cached_key(|&place| {
            (
                !stands_out(&dots[place]),
                dots[place].ring,
                std::cmp::Reverse(dots[place].vertex.degree),
            )
        });
        self.pen.set_font("500 12px Inter, system-ui, sans-serif");
        let mut written = 0;
        for place in places {
            let ([x, y], dot) = (self.spots[place], &dots[place]);
            written += usize::from(
                written < MOST_LABELS
                    && self.label(&dot.vertex.name, [x, y + self.radius(dot) + 10.0], 1.0),
            );
        }
    }

    fn relations(&mut self, wanted: &dyn Fn(&Link) -> bool, texts: &Texts) {
        self.pen.set_font("11px Inter, system-ui, sans-serif");
        for (link, film, node) in self.scene.lines.iter().filter(|line| wanted(&line.0)) {
            self.label(
                &texts.term(&link.relation),
                [0, 1].map(|axis| (self.spots[*film][axis] + self.spots[*node][axis]) / 2.0),
                0.7,
            );
        }
    }

    /// False if there is no room for it.
    fn label(&mut self, text: &str, [x, y]: Point, opacity: f64) -> bool {
        let text = match text.char_indices().nth(LONGEST_LABEL) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text.to_owned(),
        };
        // Asking the browser for each width would take longer than the rest of the frame.
        let half =
            text.chars().map(|letter| if letter.len_utf8() > 2 { 6.0 } else { 3.2 }).sum::<f64>();
        let span = |middle: f64, half: f64, cell: f64| {
            ((middle - half) / cell).floor() as i32..=((middle + half) / cell).floor() as i32
        };
        let cells = || {
            span(x, half, CELL[0])
                .flat_map(|column| span(y, 5.0, CELL[1]).map(move |row| (column, row)))
        };
        if cells().any(|cell| self.taken.contains(&cell)) {
            return false;
        }
        self.taken.extend(cells());
        self.pen.set_text_align("center");
        self.pen.set_text_baseline("middle");
        self.pen.set_global_alpha(0.75);
        self.pen.set_fill_style_str(&self.paper);
        self.pen.fill_rect(x - half, y - 7.0, 2.0 * half, 14.0);
        self.pen.set_global_alpha(opacity);
        self.pen.set_fill_style_str(&self.ink);
        _ = self.pen.fill_text(&text, x, y);
        self.pen.set_global_alpha(1.0);
        true
    }
}
