//! The pictures. Each fills the poster above the floor with flat shapes.

use std::f32::consts::TAU;

use rand::{Rng, rngs::StdRng, seq::IndexedRandom};

use super::{FLOOR, WIDTH, styles::Palette};

pub type Motif = fn(&Palette, &mut StdRng) -> String;

fn circle(x: f32, y: f32, radius: f32, fill: &str, opacity: f32) -> String {
    format!(
        r#"<circle cx="{x:.0}" cy="{y:.0}" r="{radius:.1}" fill="{fill}" opacity="{opacity:.2}"/>"#
    )
}

fn shape(path: String, fill: &str, opacity: f32) -> String {
    format!(r#"<path d="{path}z" fill="{fill}" opacity="{opacity:.2}"/>"#)
}

fn block(x: f32, y: f32, width: f32, height: f32, fill: &str) -> String {
    shape(format!("M{x:.0} {y:.0}h{width:.0}v{height:.0}h{:.0}", -width), fill, 1.0)
}

fn disc(colours: &Palette, rng: &mut StdRng) -> String {
    let (x, y) = (rng.random_range(100.0..300.0), rng.random_range(120.0..190.0));
    circle(x, y, rng.random_range(55.0..90.0), colours.accent, 1.0)
}

fn stars(colours: &Palette, rng: &mut StdRng) -> String {
    let star = |_| {
        let (x, y) = (rng.random_range(0.0..WIDTH), rng.random_range(0.0..FLOOR));
        circle(x, y, rng.random_range(0.7..2.2), colours.ink, 0.7)
    };
    (0..45).map(star).collect()
}

/// A sun or moon behind three ridges, each nearer and darker. `outline` draws one from its height.
fn landscape(
    colours: &Palette,
    rng: &mut StdRng,
    outline: fn(f32, &mut StdRng) -> String,
) -> String {
    let mut picture = disc(colours, rng);
    for (y, fill, opacity) in
        [(230.0, colours.second, 0.6), (290.0, colours.second, 1.0), (355.0, colours.ground, 1.0)]
    {
        picture += &shape(format!("{}V{}H-90", outline(y, rng), FLOOR + 2.0), fill, opacity);
    }
    picture
}

pub fn mountains(colours: &Palette, rng: &mut StdRng) -> String {
    landscape(colours, rng, |y, rng| {
        let (mut path, mut x, mut direction) = (format!("M-90 {y}"), -90.0, -1.0);
        while x < WIDTH {
            x += rng.random_range(50.0..110.0);
            path += &format!("L{x:.0} {:.0}", y + direction * rng.random_range(12.0..45.0));
            direction = -direction;
        }
        path
    })
}

pub fn hills(colours: &Palette, rng: &mut StdRng) -> String {
    landscape(colours, rng, |y, rng| {
        let swing = rng.random_range(60.0..110.0) * if rng.random() { 1.0 } else { -1.0 };
        format!("M-90 {y}C110 {:.0} 260 {:.0} 490 {y}", y - swing, y + swing)
    })
}

pub fn waves(colours: &Palette, rng: &mut StdRng) -> String {
    landscape(colours, rng, |y, rng| {
        let start = rng.random_range(-90.0..0.0);
        format!("M{start:.0} {y}{}", "q45 44 90 0".repeat(6))
    })
}

pub fn sunset(colours: &Palette, rng: &mut StdRng) -> String {
    let (x, radius) = (rng.random_range(150.0..250.0), rng.random_range(115.0..155.0));
    let bands = (0..6u8)
        .map(f32::from)
        .map(|band| block(0.0, 250.0 + band * 26.0, WIDTH, 5.0 + band * 3.0, colours.second));
    circle(x, 240.0, radius + 36.0, colours.accent, 0.18)
        + &circle(x, 240.0, radius, colours.accent, 1.0)
        + &bands.collect::<String>()
}

pub fn skyline(colours: &Palette, rng: &mut StdRng) -> String {
    let mut picture = disc(colours, rng);
    for (tops, fill) in [(150.0..280.0, colours.second), (230.0..350.0, colours.ground)] {
        let mut x = -10.0;
        while x < WIDTH {
            let (width, top): (f32, f32) =
                (rng.random_range(32.0..62.0), rng.random_range(tops.clone()));
            picture += &block(x, top, width + 1.0, FLOOR - top + 2.0, fill);
            for _ in 0..if fill == colours.ground { 3 } else { 0 } {
                let (column, storey) = (rng.random_range(0..2u8), rng.random_range(0..3u8));
                picture += &block(
                    x + 8.0 + 12.0 * f32::from(column),
                    top + 12.0 + 15.0 * f32::from(storey),
                    5.0,
                    8.0,
                    colours.accent,
                );
            }
            x += width;
        }
    }
    picture
}

pub fn planet(colours: &Palette, rng: &mut StdRng) -> String {
    let (x, y, tilt) =
        (rng.random_range(160.0..240.0), rng.random_range(170.0..220.0), rng.random_range(-30..30));
    let radius = rng.random_range(78.0..105.0);
    let half_ring = |sweep: u8| {
        format!(
            r#"<path d="M-175 0A175 40 0 0 {sweep} 175 0" transform="translate({x:.0} {y:.0}) rotate({tilt})" fill="none" stroke="{}" stroke-width="14"/>"#,
            colours.second
        )
    };
    stars(colours, rng) + &half_ring(1) + &circle(x, y, radius, colours.accent, 1.0) + &half_ring(0)
}

pub fn eclipse(colours: &Palette, rng: &mut StdRng) -> String {
    let (radius, angle): (f32, f32) = (rng.random_range(95.0..125.0), rng.random_range(0.0..TAU));
    let glow = (0..4u8).map(f32::from).map(|ring| {
        circle(200.0, 205.0, radius + ring * 22.0, colours.accent, 0.85_f32.min(0.12 / ring))
    });
    glow.collect::<String>()
        + &circle(
            200.0 + 14.0 * angle.cos(),
            205.0 + 14.0 * angle.sin(),
            radius - 4.0,
            colours.ground,
            1.0,
        )
}

pub fn rings(colours: &Palette, rng: &mut StdRng) -> String {
    let (drift_x, drift_y) = (rng.random_range(-9.0..9.0), rng.random_range(-7.0..7.0));
    let fills = [
        colours.second,
        colours.sky,
        colours.second,
        colours.sky,
        colours.accent,
        colours.sky,
        colours.accent,
        colours.ground,
    ];
    let ring = |(fill, step): (&str, u8)| {
        let step = f32::from(step);
        circle(200.0 + drift_x * step, 200.0 + drift_y * step, 250.0 - step * 32.0, fill, 1.0)
    };
    fills.into_iter().zip(0..).map(ring).collect()
}

pub fn rays(colours: &Palette, rng: &mut StdRng) -> String {
    let (x, y, count) = (
        rng.random_range(120.0..280.0),
        rng.random_range(220.0..390.0),
        rng.random_range(10..17u8),
    );
    let ray = |ray: u8| {
        let [from, to] = [0.0, 0.5].map(|part| (f32::from(ray) + part) * TAU / f32::from(count));
        let end =
            |angle: f32| format!("L{:.0} {:.0}", x + 700.0 * angle.cos(), y + 700.0 * angle.sin());
        shape(format!("M{x:.0} {y:.0}{}{}", end(from), end(to)), colours.second, 0.8)
    };
    (0..count).map(ray).collect::<String>()
        + &circle(x, y, 96.0, colours.sky, 1.0)
        + &circle(x, y, 80.0, colours.accent, 1.0)
}

pub fn spotlights(colours: &Palette, rng: &mut StdRng) -> String {
    let beam = |(foot, fill): (f32, &str)| {
        let top: f32 = WIDTH - foot + rng.random_range(-110.0..30.0);
        shape(
            format!("M{foot} {FLOOR}h8L{:.0} 0H{top:.0}", top + rng.random_range(90.0..150.0)),
            fill,
            0.62,
        )
    };
    [
        (40.0, colours.second),
        (350.0, colours.second),
        (130.0, colours.accent),
        (265.0, colours.accent),
    ]
    .map(beam)
    .concat()
}

pub fn blinds(colours: &Palette, rng: &mut StdRng) -> String {
    let slope = rng.random_range(25.0..70.0) * if rng.random() { 1.0 } else { -1.0 };
    let slat = |at: u8| {
        shape(
            format!(
                "M0 {}l{WIDTH} {slope:.0}v14L0 {}",
                i32::from(at) * 36 - 70,
                i32::from(at) * 36 - 56
            ),
            colours.second,
            1.0,
        )
    };
    circle(rng.random_range(130.0..270.0), 205.0, 125.0, colours.accent, 1.0)
        + &(0..15).map(slat).collect::<String>()
}

pub fn slashes(colours: &Palette, rng: &mut StdRng) -> String {
    let lean = rng.random_range(110.0..190.0);
    let slash = |at: u8| {
        let (x, width) = (f32::from(at) * 78.0 - 130.0, rng.random_range(16.0..56.0));
        let fill = if at == 2 || at == 3 { colours.accent } else { colours.second };
        let reach = rng.random_range(0.6..1.1);
        shape(
            format!(
                "M{x:.0} {FLOOR}h{width:.0}l{:.0} {:.0}h{:.0}",
                lean * reach,
                -FLOOR * reach,
                -width
            ),
            fill,
            1.0,
        )
    };
    (0..7).map(slash).collect()
}

pub fn doorway(colours: &Palette, rng: &mut StdRng) -> String {
    let (x, top): (f32, f32) = (rng.random_range(160.0..240.0), rng.random_range(190.0..235.0));
    let arch = |(radius, fill, opacity): (f32, &str, f32)| {
        shape(
            format!(
                "M{:.0} {FLOOR}V{top:.0}a{radius} {radius} 0 0 1 {} 0V{FLOOR}",
                x - radius,
                2.0 * radius
            ),
            fill,
            opacity,
        )
    };
    let arches =
        [(160.0, colours.second, 0.4), (115.0, colours.second, 1.0), (70.0, colours.accent, 1.0)]
            .map(arch);
    let figure = shape(format!("M{:.0} 402l5-62q12-9 24 0l5 62", x - 17.0), colours.ground, 1.0);
    arches.concat() + &figure + &circle(x, 323.0, 10.0, colours.ground, 1.0)
}

pub fn two_circles(colours: &Palette, rng: &mut StdRng) -> String {
    let (apart, rise) = (rng.random_range(42.0..68.0), rng.random_range(-45.0..45.0));
    circle(200.0 - apart, 205.0 - rise, 112.0, colours.second, 1.0)
        + &circle(200.0 + apart, 205.0 + rise, 112.0, colours.accent, 0.82)
}

pub fn bubbles(colours: &Palette, rng: &mut StdRng) -> String {
    let bubble = |cell: u8| {
        let (x, y) = (f32::from(cell % 3) * 130.0 + 70.0, f32::from(cell / 3) * 130.0 + 75.0);
        let fill =
            [colours.accent, colours.second, colours.ground][usize::from(cell + cell / 3) % 3];
        circle(
            x + rng.random_range(-22.0..22.0),
            y + rng.random_range(-22.0..22.0),
            rng.random_range(24.0..72.0),
            fill,
            0.92,
        )
    };
    (0..9).map(bubble).collect()
}

pub fn tiles(colours: &Palette, rng: &mut StdRng) -> String {
    let tile = |cell: u8| {
        let (x, y) = (f32::from(cell % 4) * 100.0 + 50.0, f32::from(cell / 4) * 100.0 + 50.0);
        let fill = *[colours.accent, colours.second, colours.accent, colours.ground]
            .choose(rng)
            .expect("there are colours");
        let outline = [
            "M-50-50h100A100 100 0 0 1-50 50",
            "M-50 0a50 50 0 0 1 100 0v50h-100",
            "M-50-50h100L-50 50",
        ];
        let tile = shape(outline[rng.random_range(0..3)].to_owned(), fill, 1.0);
        format!(
            r#"<g transform="translate({x} {y}) rotate({})">{tile}</g>"#,
            90 * rng.random_range(0..4)
        )
    };
    (0..16).map(tile).collect()
}
