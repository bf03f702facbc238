//! Posters for films that have none: a motif and colours that suit the genre, varied by the title.

mod lettering;
mod motifs;
mod styles;

use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};

use crate::unique;

/// Raise this when the designs change, so that browsers fetch them again.
const EDITION: u32 = 1;

const WIDTH: f32 = 400.0;
const HEIGHT: f32 = 600.0;
/// The picture ends here, and the title stands below.
const FLOOR: f32 = 400.0;

/// All that a poster depends on.
pub struct Brief<'a> {
    pub title: &'a str,
    pub year: Option<u16>,
    pub genre: Option<&'a str>,
    pub director: Option<&'a str>,
}

impl Brief<'_> {
    pub fn version(&self) -> String {
        let [genre, director] = [self.genre, self.director].map(Option::unwrap_or_default);
        unique::digest(
            format!("{EDITION}/{}/{}/{genre}/{director}", self.title, self.year.unwrap_or(0)),
            12,
        )
    }
}

/// An SVG document.
pub fn draw(brief: &Brief) -> String {
    let seed = u64::from_str_radix(&brief.version(), 16).expect("a version is hexadecimal");
    let mut rng = StdRng::seed_from_u64(seed);
    let style = styles::for_genre(brief.genre);
    let palette = style.palettes.choose(&mut rng).expect("every style has palettes");
    let motif = style.motifs.choose(&mut rng).expect("every style has motifs");
    let face = style.faces.choose(&mut rng).expect("every style has faces");

    let (picture, lettering) = (motif(palette, &mut rng), lettering::set(brief, face, palette));
    let (sky, ground) = (palette.sky, palette.ground);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}" height="{HEIGHT}">
<path d="M0 0H{WIDTH}V{HEIGHT}H0z" fill="{sky}"/>{picture}
<path d="M0 {FLOOR}H{WIDTH}V{HEIGHT}H0z" fill="{ground}"/>{lettering}</svg>"#
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn poster(title: &str) -> String {
        draw(&Brief { title, year: Some(1999), genre: Some("Drama"), director: Some(title) })
    }

    #[test]
    fn a_title_decides_its_poster_and_stays_text() {
        assert_eq!(poster("One"), poster("One"));
        assert_ne!(poster("One").split("<text").next(), poster("Two").split("<text").next());
        let hostile = poster("<script>&\u{1}").to_lowercase();
        assert!(
            hostile.contains("&lt;script")
                && !hostile.contains("<script")
                && !hostile.contains('\u{1}')
        );
    }
}
