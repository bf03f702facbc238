//! What is on the canvas, and where. It knows nothing of the browser.

use std::collections::{HashMap, HashSet};

use reelgraph_api::{Link, Subgraph, Vertex};

use super::Selection;

pub const MOST_DOTS: usize = 3000;

pub type Point = [f64; 2];

pub struct Dot {
    pub vertex: Vertex,
    pub at: Point,
    pub pinned: bool,
    /// The node whose expansion brought it here.
    parent: Option<String>,
    /// Its hop, while ripple sets are shown.
    pub ring: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Camera {
    /// The point at the middle of the canvas.
    pub centre: Point,
    pub zoom: f64,
}

pub struct Scene {
    pub dots: Vec<Dot>,
    places: HashMap<String, usize>,
    /// Each with the places of its film and node.
    pub lines: Vec<(Link, usize, usize)>,
    /// The edges of a path that was asked for.
    pub marked: HashSet<Link>,
    /// Where each expansion of a node by a relation goes on from.
    pub cursors: HashMap<(String, String), String>,
    pub camera: Camera,
    /// The camera keeps everything in view until the admin moves it.
    pub following: bool,
    pub hovered: Option<Selection>,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            dots: Vec::new(),
            places: HashMap::new(),
            lines: Vec::new(),
            marked: HashSet::new(),
            cursors: HashMap::new(),
            camera: Camera { centre: [0.0; 2], zoom: 1.0 },
            following: true,
            hovered: None,
        }
    }
}

impl Dot {
    pub fn radius(&self) -> f64 {
        5.0 + 1.1 * (self.vertex.degree as f64).ln_1p()
    }
}

/// The same for a kind wherever it is shown, and clear on a light page and a dark one.
pub fn colour(kind: &str) -> String {
    let known = [
        ("film", 38),
        ("person", 212),
        ("genre", 145),
        ("studio", 282),
        ("country", 4),
        ("language", 182),
        ("subject", 322),
        ("subgenre", 95),
        ("category", 250),
    ];
    let hashed = || kind.bytes().fold(0_u32, |hash, byte| (hash * 31 + u32::from(byte)) % 360);
    format!(
        "hsl({}, 68%, 54%)",
        known.iter().find(|(name, _)| *name == kind).map_or_else(hashed, |&(_, hue)| hue)
    )
}

impl Camera {
    /// `size` is the canvas's.
    pub fn to_screen(self, point: Point, size: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - self.centre[axis]) * self.zoom + size[axis] / 2.0)
    }

    pub fn to_world(self, point: Point, size: Point) -> Point {
        [0, 1].map(|axis| (point[axis] - size[axis] / 2.0) / self.zoom + self.centre[axis])
    }

    /// Zooms so that what is under `point` stays there.
    pub fn zoom_at(&mut self, point: Point, size: Point, factor: f64) {
        let before = self.to_world(point, size);
        self.zoom = (self.zoom * factor).clamp(0.05, 4.0);
        let after = self.to_world(point, size);
        self.centre = [0, 1].map(|axis| self.centre[axis] + before[axis] - after[axis]);
    }
}

impl Scene {
    pub fn dot(&self, id: &str) -> Option<&Dot> {
        self.places.get(id).map(|&place| &self.dots[place])
    }

    pub fn dot_mut(&mut self, id: &str) -> Option<&mut Dot> {
        self.places.get(id).map(|&place| &mut self.dots[place])
    }

    pub fn ids(&self) -> Vec<String> {
        self.dots.iter().map(|dot| dot.vertex.id.clone()).collect()
    }

    pub fn name(&self, id: &str) -> String {
        self.dot(id).map(|dot| dot.vertex.name.clone()).unwrap_or_default()
    }

    pub fn holds(&self, selection: &Selection) -> bool {
        match selection {
            Selection::Vertex(id) => self.places.contains_key(id),
            Selection::Edge(link) => self.lines.iter().any(|line| line.0 == *link),
        }
    }

    /// Returns how many nodes there was no room for.
    pub fn add(&mut self, graph: Subgraph, from: Option<&str>) -> usize {
        let origin = from.and_then(|id| self.dot(id)).map_or(self.camera.centre, |dot| dot.at);
        let (mut left_out, first) = (0, self.dots.len());
        for vertex in graph.vertices {
            if self.places.contains_key(&vertex.id) {
                continue;
            }
            if self.dots.len() == MOST_DOTS {
                left_out += 1;
                continue;
            }
            // A sunflower's spiral, so that no two start in one place.
            let (angle, distance) = (
                self.dots.len() as f64 * 2.399_963,
                14.0 * ((self.dots.len() - first + 1) as f64).sqrt(),
            );
            let at = [origin[0] + distance * angle.cos(), origin[1] + distance * angle.sin()];
            self.places.insert(vertex.id.clone(), self.dots.len());
            self.dots.push(Dot {
                vertex,
                at,
                pinned: false,
                parent: from.map(str::to_owned),
                ring: None,
            });
        }
        let links: Vec<_> = self.lines.drain(..).map(|line| line.0).chain(graph.links).collect();
        self.relink(links);
        self.following |= self.dots.len() > first;
        left_out
    }

    /// `current` is what the graph now has for the ids that were `asked` about.
    pub fn agree_with(&mut self, asked: &[String], current: Subgraph) {
        let mut gone: HashSet<_> = asked.iter().collect();
        for vertex in current.vertices {
            gone.remove(&vertex.id);
            if let Some(dot) = self.dot_mut(&vertex.id) {
                dot.vertex = vertex;
            }
        }
        self.keep(|dot| !gone.contains(&dot.vertex.id));
        self.relink(current.links);
    }

    /// Takes away what expanding the node brought, and what that brought in turn, unless pinned.
    pub fn collapse(&mut self, id: &str) {
        let mut removed = HashSet::from([id.to_owned()]);
        // A dot comes after its parent.
        for dot in &self.dots {
            if !dot.pinned && dot.parent.as_ref().is_some_and(|parent| removed.contains(parent)) {
                removed.insert(dot.vertex.id.clone());
            }
        }
        self.cursors.retain(|(expanded, _), _| !removed.contains(expanded));
        self.keep(|dot| dot.vertex.id == id || !removed.contains(&dot.vertex.id));
    }

    pub fn keep(&mut self, wanted: impl Fn(&Dot) -> bool) {
        self.dots.retain(wanted);
        self.places = self.dots.iter().map(|dot| dot.vertex.id.clone()).zip(0..).collect();
        let links: Vec<_> = self.lines.drain(..).map(|line| line.0).collect();
        self.relink(links);
    }

    fn relink(&mut self, links: Vec<Link>) {
        let mut seen = HashSet::new();
        let line = |link: Link| {
            Some((link.clone(), *self.places.get(&link.film)?, *self.places.get(&link.node)?))
        };
        self.lines =
            links.into_iter().filter(|link| seen.insert(link.clone())).filter_map(line).collect();
    }

    /// How many of a node's edges of one relation are on the canvas.
    pub fn shown(&self, id: &str, relation: &str) -> usize {
        self.lines
            .iter()
            .filter(|(link, ..)| link.relation == relation && (link.film == id || link.node == id))
            .count()
    }

    /// The corners of the box round all the dots.
    pub fn bounds(&self) -> [Point; 2] {
        [f64::min, f64::max].map(|pick| {
            [0, 1].map(|axis| self.dots.iter().map(|dot| dot.at[axis]).reduce(pick).unwrap_or(0.0))
        })
    }

    pub fn fitting_camera(&self, size: Point) -> Camera {
        let [low, high] = self.bounds();
        let room = |axis: usize, margin: f64| {
            (size[axis] - margin).max(60.0) / (high[axis] - low[axis] + 1.0)
        };
        Camera {
            centre: [0, 1].map(|axis| (low[axis] + high[axis]) / 2.0),
            zoom: room(0, 150.0).min(room(1, 90.0)).clamp(0.05, 1.5),
        }
    }

    /// The node at a point, or else the edge.
    pub fn hit(&self, [x, y]: Point) -> Option<Selection> {
        let slack = 5.0 / self.camera.zoom;
        let nearest = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let from_dots =
            self.dots.iter().map(|dot| (dot.at[0] - x).hypot(dot.at[1] - y) - dot.radius());
        if let Some((_, place)) = from_dots.zip(0..).filter(|found| found.0 < slack).min_by(nearest)
        {
            return Some(Selection::Vertex(self.dots[place].vertex.id.clone()));
        }
        let from_line = |&(_, film, node): &(Link, usize, usize)| {
            let ([ax, ay], [bx, by]) = (self.dots[film].at, self.dots[node].at);
            let along = (((x - ax) * (bx - ax) + (y - ay) * (by - ay))
                / (bx - ax).hypot(by - ay).powi(2))
            .clamp(0.0, 1.0);
            (ax + along * (bx - ax) - x).hypot(ay + along * (by - ay) - y)
        };
        let (_, place) = self
            .lines
            .iter()
            .map(from_line)
            .zip(0..)
            .filter(|found| found.0 < slack)
            .min_by(nearest)?;
        Some(Selection::Edge(self.lines[place].0.clone()))
    }

    pub fn subgraph(&self) -> Subgraph {
        Subgraph {
            vertices: self.dots.iter().map(|dot| dot.vertex.clone()).collect(),
            links: self.lines.iter().map(|line| line.0.clone()).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(ids: &[&str], links: &[(&str, &str)]) -> Subgraph {
        let vertex = |&id: &&str| Vertex {
            id: id.into(),
            kind: "film".into(),
            name: id.into(),
            year: None,
            degree: 1,
        };
        let link = |&(film, node): &(&str, &str)| Link {
            film: film.into(),
            relation: "actor".into(),
            node: node.into(),
        };
        Subgraph {
            vertices: ids.iter().map(vertex).collect(),
            links: links.iter().map(link).collect(),
        }
    }

    #[test]
    fn collapsing_takes_descendants_but_not_the_pinned_or_what_was_there() {
        let mut scene = Scene::default();
        scene.add(graph(&["a", "there"], &[]), None);
        scene.add(
            graph(&["b", "pinned", "there"], &[("a", "b"), ("a", "pinned"), ("a", "there")]),
            Some("a"),
        );
        scene.add(graph(&["c", "a"], &[("c", "b"), ("a", "b")]), Some("b"));
        assert_eq!(scene.lines.len(), 4);
        scene.dot_mut("pinned").unwrap().pinned = true;
        scene.collapse("a");
        assert_eq!(
            (scene.ids(), scene.shown("a", "actor")),
            (["a", "there", "pinned"].map(String::from).to_vec(), 2)
        );
    }

    #[test]
    fn what_does_not_fit_is_counted() {
        let ids: Vec<_> = (0..MOST_DOTS + 7).map(|number| number.to_string()).collect();
        assert_eq!(
            Scene::default()
                .add(graph(&ids.iter().map(String::as_str).collect::<Vec<_>>(), &[]), None),
            7
        );
    }
}
