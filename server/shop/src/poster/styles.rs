//! Which colours, motifs and typefaces suit which genre.

use super::{
    lettering::{Face, SANS, SANS_CAPITALS, SERIF, SERIF_CAPITALS},
    motifs::*,
};

pub struct Palette {
    pub sky: &'static str,
    pub accent: &'static str,
    pub second: &'static str,
    /// Silhouettes, and what the title stands on.
    pub ground: &'static str,
    pub ink: &'static str,
}

const fn palette([sky, accent, second, ground, ink]: [&'static str; 5]) -> Palette {
    Palette { sky, accent, second, ground, ink }
}

const EMBER: Palette = palette(["#d8432b", "#ffcf70", "#8f2420", "#1d1114", "#ffeccc"]);
const DESERT: Palette = palette(["#f0c27b", "#d9482b", "#b9713c", "#3a1d14", "#fbe8c5"]);
const NOIR: Palette = palette(["#20242b", "#e9dfc7", "#4b535f", "#0c0d10", "#f1e9d6"]);
const BLOOD: Palette = palette(["#1a1013", "#c8202b", "#521620", "#090607", "#f0e2da"]);
const NEON: Palette = palette(["#141b3d", "#ff5c8a", "#2f58b8", "#080b1c", "#e4ecff"]);
const DEEP: Palette = palette(["#07333f", "#6fe3d0", "#12697a", "#03161d", "#dcfaf3"]);
const FOREST: Palette = palette(["#cfdcb4", "#f6f0d2", "#5f8d63", "#17332b", "#f1f3da"]);
const DUSK: Palette = palette(["#51326e", "#ffb86b", "#a04f82", "#1e1432", "#ffe9d6"]);
const ROSE: Palette = palette(["#f4c9bd", "#d63c55", "#ea8d84", "#4d1830", "#ffece6"]);
const SUNNY: Palette = palette(["#ffd23f", "#ee4b2f", "#12928b", "#fff5dd", "#22201c"]);
const SKY: Palette = palette(["#69bde0", "#ffe066", "#2478b5", "#12325c", "#ffffff"]);
const CANDY: Palette = palette(["#ff8a65", "#fff1c9", "#d94f70", "#263a63", "#fff6e3"]);
const PAPER: Palette = palette(["#24455f", "#e8a33d", "#5f8ba0", "#efe6d2", "#1c2b38"]);
const OLIVE: Palette = palette(["#b9ad85", "#b3321f", "#6d7048", "#22261a", "#efe8cc"]);
const SLATE: Palette = palette(["#d9d5c9", "#c8452f", "#7d8b91", "#232c33", "#f2eee3"]);
const MUSTARD: Palette = palette(["#d9a526", "#f7ebcb", "#8a5a17", "#191613", "#f7ebcb"]);
const MINT: Palette = palette(["#1f7a6d", "#ffd9a0", "#f2795b", "#f8efdc", "#183a36"]);

pub struct Style {
    pub palettes: &'static [Palette],
    pub motifs: &'static [Motif],
    pub faces: &'static [Face],
}

pub fn for_genre(genre: Option<&str>) -> Style {
    let style = |palettes, motifs, faces| Style { palettes, motifs, faces };
    match genre.unwrap_or_default() {
        "Action" => style(
            &[EMBER, MUSTARD, NEON, SLATE],
            &[rays, skyline, slashes, rings],
            &[SANS_CAPITALS],
        ),
        "Adventure" | "Fantasy" => style(
            &[FOREST, DUSK, DESERT, DEEP, SKY],
            &[mountains, waves, rays, doorway],
            &[SERIF_CAPITALS, SERIF],
        ),
        "Animation" | "Children" | "Family" => style(
            &[SKY, CANDY, SUNNY, MINT, FOREST],
            &[hills, tiles, bubbles, waves, rays],
            &[SANS],
        ),
        "Comedy" | "Musical" => style(
            &[SUNNY, CANDY, MINT, ROSE, SKY],
            &[tiles, bubbles, rays, spotlights],
            &[SANS, SANS_CAPITALS],
        ),
        "Crime" | "Film-Noir" => style(
            &[NOIR, BLOOD, MUSTARD, EMBER, SLATE],
            &[skyline, blinds, spotlights, slashes, doorway],
            &[SANS_CAPITALS, SERIF_CAPITALS],
        ),
        "Horror" => {
            style(&[BLOOD, NOIR, DEEP], &[eclipse, doorway, slashes, mountains], &[SERIF_CAPITALS])
        }
        "Mystery" | "Thriller" => style(
            &[NOIR, DEEP, EMBER, SLATE, MUSTARD],
            &[rings, blinds, doorway, eclipse],
            &[SANS_CAPITALS, SERIF_CAPITALS],
        ),
        "Romance" => {
            style(&[ROSE, DUSK, CANDY, PAPER], &[two_circles, waves, sunset, hills], &[SERIF])
        }
        "Sci-Fi" => style(
            &[NEON, DEEP, DUSK, NOIR],
            &[planet, eclipse, sunset, planet, rings],
            &[SANS_CAPITALS],
        ),
        "War" => style(
            &[OLIVE, SLATE, EMBER],
            &[spotlights, mountains, sunset, waves],
            &[SERIF_CAPITALS, SANS_CAPITALS],
        ),
        "Western" => {
            style(&[DESERT, EMBER, MUSTARD], &[sunset, mountains, rays], &[SERIF_CAPITALS])
        }
        _ => style(
            &[PAPER, SLATE, DUSK, OLIVE, FOREST, DESERT, DEEP],
            &[sunset, two_circles, doorway, waves, hills, skyline, blinds],
            &[SERIF, SERIF_CAPITALS],
        ),
    }
}
