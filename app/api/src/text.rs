//! Rules for the catalogue's text, whether it comes from a file, a form or a query.

/// Of a title or a node's name, in characters.
pub const LONGEST_NAME: usize = 500;

pub const MOST_TITLES: usize = 50;
const LONGEST_ADDRESS: usize = 2000;

/// Pages link to these, so no other scheme, such as `javascript:`, may get in.
pub fn web_address(text: &str) -> Result<String, &'static str> {
    if text.len() > LONGEST_ADDRESS {
        return Err("must be at most 2,000 characters");
    }
    let (scheme, rest) = text.split_once("://").unwrap_or_default();
    if !["https", "http"].contains(&&*scheme.to_lowercase()) {
        return Err("must start with https:// or http://");
    }
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    let is_host = host.starts_with(|c: char| c.is_alphanumeric() || c == '[')
        && !host.contains(char::is_whitespace);
    if is_host { Ok(text.to_owned()) } else { Err("must name a site, as in https://example.com") }
}

/// Relations and kinds of node are the names of tables, so they are plain words.
pub fn is_table_name(name: &str) -> bool {
    name.len() <= 44
        && name.starts_with(|first: char| first.is_ascii_lowercase())
        && name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'_')
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn spreadsheet_safe(cell: &str) -> String {
    if is_formula_like(cell) { format!("'{cell}") } else { cell.to_owned() }
}

/// Undoes [`spreadsheet_safe`].
pub fn spreadsheet_plain(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| is_formula_like(rest)).unwrap_or(cell)
}

/// Apostrophes before it count too, so that the two functions are exact inverses.
fn is_formula_like(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_needs_a_web_scheme_and_a_site() {
        for bad in
            ["http://", "https:///film", "https:// example.com", "javascript:alert(1)//https://a"]
        {
            assert!(web_address(bad).is_err(), "{bad}");
        }
        for good in ["HTTPS://example.com/a b?c", "http://[::1]:80", "https://例子.中国"] {
            assert_eq!(web_address(good).as_deref(), Ok(good));
        }
    }
}
