//! Sets a poster's title and credit line.
//!
//! An SVG in an `<img>` can use only the viewer's own fonts and cannot wrap text, so lines are
//! broken by estimated widths, with room to spare.

use super::{Brief, FLOOR, WIDTH, styles::Palette};

const MEASURE: f32 = 344.0;
const TITLE_HEIGHT: f32 = 128.0;
const LINE_HEIGHT: f32 = 1.08;
const SANS_FAMILY: &str = "'Helvetica Neue',Helvetica,Arial,sans-serif";
const SERIF_FAMILY: &str = "Georgia,'Times New Roman',serif";

pub struct Face {
    family: &'static str,
    capitals: bool,
}

pub const SANS: Face = Face { family: SANS_FAMILY, capitals: false };
pub const SANS_CAPITALS: Face = Face { family: SANS_FAMILY, capitals: true };
pub const SERIF: Face = Face { family: SERIF_FAMILY, capitals: false };
pub const SERIF_CAPITALS: Face = Face { family: SERIF_FAMILY, capitals: true };

pub fn set(brief: &Brief, face: &Face, colours: &Palette) -> String {
    let title = if face.capitals { brief.title.to_uppercase() } else { brief.title.to_owned() };
    let (size, lines) = fit(&shortened(&title, 90));
    let first_baseline =
        FLOOR + 84.0 + size * (0.35 - LINE_HEIGHT * (lines.len() - 1) as f32 / 2.0);
    let text = |content: &str, y: f32, attributes: String| {
        format!(
            r#"<text x="{}" y="{y:.0}" text-anchor="middle" fill="{}" {attributes}>{}</text>"#,
            WIDTH / 2.0,
            colours.ink,
            escaped(content)
        )
    };
    let title = lines.iter().enumerate().map(|(at, line)| {
        let attributes =
            format!(r#"font-family="{}" font-size="{size}" font-weight="700""#, face.family);
        text(line, first_baseline + at as f32 * size * LINE_HEIGHT, attributes)
    });
    let credit = [
        brief.director.map(|name| shortened(&name.to_uppercase(), 22)),
        brief.year.map(|year| year.to_string()),
    ];
    let credit = credit.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let small =
        format!(r#"font-family="{SANS_FAMILY}" font-size="15" letter-spacing="2" opacity="0.75""#);
    title.chain([text(&credit, FLOOR + 176.0, small)]).collect()
}

/// The largest size at which the title fits, and its lines.
fn fit(title: &str) -> (f32, Vec<String>) {
    let fits = |(size, lines): &(f32, Vec<String>)| {
        lines.len() as f32 * size * LINE_HEIGHT <= TITLE_HEIGHT
            && lines.iter().all(|line| width(line) * size <= MEASURE)
    };
    let at_size = |size: u8| (f32::from(size), wrap(title, MEASURE / f32::from(size)));
    (14..=64).rev().step_by(2).map(at_size).find(fits).unwrap_or_else(|| at_size(14))
}

fn wrap(title: &str, measure: f32) -> Vec<String> {
    let mut lines = vec![String::new()];
    // Chinese and Japanese may break after any character.
    for word in title.split_inclusive(|c: char| c == ' ' || is_wide(c)) {
        let line = lines.last_mut().expect("there is always a line");
        if line.is_empty() || width(&format!("{line}{word}")) <= measure {
            line.push_str(word);
        } else {
            lines.push(word.to_owned());
        }
    }
    lines
}

fn is_wide(c: char) -> bool {
    c >= '\u{2e80}'
}

/// In ems of a bold face.
fn width(text: &str) -> f32 {
    let of = |c: char| match c {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | '\'' | '!' => 0.34,
        'f' | 'r' | 't' | '-' => 0.44,
        'm' | 'w' | 'M' | 'W' => 0.98,
        _ if is_wide(c) => 1.0,
        _ if c.is_uppercase() => 0.76,
        _ => 0.62,
    };
    text.trim_end().chars().map(of).sum()
}

fn shortened(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((cut, _)) => format!("{}…", text[..cut].trim_end()),
        None => text.to_owned(),
    }
}

/// XML has no way at all to write most control characters.
fn escaped(text: &str) -> String {
    // XML has no way to write these.
    let is_barred = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    html_escape::encode_text(&text.trim().replace(is_barred, "")).into_owned()
}
