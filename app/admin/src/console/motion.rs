//! Runs the force layout, a step for each frame, until it has settled.

use std::cell::RefCell;

use fjadra::{Link, ManyBody, Node, PositionX, PositionY, Simulation, SimulationBuilder};
use leptos::{html, prelude::*};

use super::{
    Console, drawing,
    scene::{Point, Scene},
};

const COOLING: f64 = 0.975;
const SETTLED: f64 = 0.005;
pub const RING_GAP: f64 = 190.0;

thread_local! {
    /// A page has one console, and a simulation cannot cross threads as a signal's value must.
    static SIMULATION: RefCell<Option<Simulation>> = const { RefCell::new(None) };
}

#[derive(Clone, Copy)]
pub struct Stage {
    pub canvas: NodeRef<html::Canvas>,
    heat: StoredValue<f64>,
    frame_asked: StoredValue<bool>,
}

impl Stage {
    pub fn new() -> Self {
        Self {
            canvas: NodeRef::new(),
            heat: StoredValue::new(0.0),
            frame_asked: StoredValue::new(false),
        }
    }

    /// The canvas's, in CSS pixels.
    pub fn size(self) -> Point {
        let canvas = self.canvas.get_untracked();
        canvas.map_or([0.0; 2], |canvas| {
            [canvas.client_width(), canvas.client_height()].map(f64::from)
        })
    }

    /// Sets the layout moving again from where the dots are.
    pub fn stir(self, console: Console, heat: f64) {
        SIMULATION.set(None);
        self.heat.update_value(|own| *own = own.max(heat));
        self.redraw(console);
    }

    pub fn redraw(self, console: Console) {
        if self.frame_asked.try_update_value(|asked| std::mem::replace(asked, true)) == Some(false)
        {
            request_animation_frame(move || self.frame(console));
        }
    }

    fn frame(self, console: Console) {
        // The page may have gone since the frame was asked for.
        let Some(canvas) = self.canvas.try_get_untracked().flatten() else {
            return SIMULATION.set(None);
        };
        self.frame_asked.set_value(false);
        let still = window()
            .match_media("(prefers-reduced-motion: reduce)")
            .ok()
            .flatten()
            .is_some_and(|query| query.matches());
        let (size, mut scene, mut heat) =
            (self.size(), console.scene.write_value(), self.heat.write_value());
        let started = js_sys::Date::now();
        while *heat > SETTLED {
            step(&mut scene, *heat);
            *heat *= COOLING;
            if !still || js_sys::Date::now() - started > 100.0 {
                break;
            }
        }
        let mut moving = *heat > SETTLED;
        if scene.following {
            let (goal, ease, camera) =
                (scene.fitting_camera(size), if still { 1.0 } else { 0.15 }, &mut scene.camera);
            let gap = [0, 1].map(|axis| goal.centre[axis] - camera.centre[axis]);
            moving |= gap[0].hypot(gap[1]) > 0.5 || (goal.zoom - camera.zoom).abs() > 0.002;
            camera.centre = [0, 1].map(|axis| camera.centre[axis] + ease * gap[axis]);
            camera.zoom += ease * (goal.zoom - camera.zoom);
        }
        drawing::draw(
            &canvas,
            size,
            &scene,
            console.selected.get_untracked().as_ref(),
            console.texts,
        );
        drop((scene, heat));
        if moving {
            self.redraw(console);
        }
    }
}

fn step(scene: &mut Scene, heat: f64) {
    SIMULATION.with_borrow_mut(|simulation| {
        let simulation = simulation.get_or_insert_with(|| simulate(scene));
        simulation.set_alpha(heat);
        simulation.tick(1);
        for (dot, [x, y]) in scene.dots.iter_mut().zip(simulation.positions()) {
            // A hop's nodes slide round their ring.
            let stretch = dot
                .ring
                .filter(|_| !dot.pinned)
                .map_or(1.0, |ring| (ring as f64 + 0.8) * RING_GAP / x.hypot(y).max(1.0));
            dot.at = [x * stretch, y * stretch];
        }
    });
}

fn simulate(scene: &Scene) -> Simulation {
    let nodes = scene.dots.iter().map(|dot| match dot.pinned {
        true => Node::default().fixed_position(dot.at[0], dot.at[1]),
        false => Node::default().position(dot.at[0], dot.at[1]),
    });
    SimulationBuilder::default()
        .build(nodes)
        .add_force(
            "links",
            Link::new(scene.lines.iter().map(|&(_, film, node)| (film, node))).distance(90.0),
        )
        .add_force("repulsion", ManyBody::new().strength(-260.0))
        .add_force("x", PositionX::new().strength(0.03))
        .add_force("y", PositionY::new().strength(0.06))
}
