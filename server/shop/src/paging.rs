//! Cuts a list into pages.

use std::cmp::Reverse;

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use reelgraph_api::{Code, Page, PageQuery};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, Result};

const DEFAULT_LIMIT: usize = 24;
const LARGEST_LIMIT: usize = 100;

/// A page of those of `all` that pass `keep`.
///
/// A cursor is a place in `all`. So when an entry stops passing between two requests, such as a
/// recommendation that has just been rated, the next page neither repeats nor skips.
pub fn page_of<T, Shown>(
    all: &[T],
    query: &PageQuery,
    keep: impl Fn(&T) -> bool,
    show: impl Fn(&T) -> Shown,
) -> Result<Page<Shown>> {
    counted_page_of(all, all.iter().filter(|entry| keep(entry)).count(), query, keep, show)
}

/// The same, where it is known how many pass. It reads no further than the next page.
pub fn counted_page_of<T, Shown>(
    all: &[T],
    total: usize,
    query: &PageQuery,
    keep: impl Fn(&T) -> bool,
    show: impl Fn(&T) -> Shown,
) -> Result<Page<Shown>> {
    let read = |cursor: &String| cursor.strip_prefix('p')?.parse::<usize>().ok();
    let start = query.cursor.as_ref().map_or(Some(0), read).ok_or_else(bad_cursor)?;
    // The list may have shrunk since.
    cut(all, total, start.min(all.len()), query.limit, keep, show, |place| format!("p{place}"))
}

/// A page of a list that changes between requests, in the order of `key`. A cursor is the key of its
/// page's first entry, so it holds whatever has been added or removed.
pub fn page_by_key<T, Key: Ord + Serialize + DeserializeOwned, Shown>(
    mut all: Vec<T>,
    query: &PageQuery,
    key: impl Fn(&T) -> Key,
    show: impl Fn(&T) -> Shown,
) -> Result<Page<Shown>> {
    all.sort_by_cached_key(&key);
    let read =
        |cursor: &String| serde_json::from_slice(&BASE64_URL_SAFE_NO_PAD.decode(cursor).ok()?).ok();
    let first: Option<Key> =
        query.cursor.as_ref().map(|cursor| read(cursor).ok_or_else(bad_cursor)).transpose()?;
    let start = first.map_or(0, |first| all.partition_point(|entry| key(entry) < first));
    let cursor = |at| {
        BASE64_URL_SAFE_NO_PAD.encode(serde_json::to_vec(&key(&all[at])).expect("keys serialise"))
    };
    cut(&all, all.len(), start, query.limit, |_| true, show, cursor)
}

/// The same for a list that only grows, at its front.
pub fn page_of_log<T: Clone>(newest_first: Vec<T>, query: &PageQuery) -> Result<Page<T>> {
    let numbered: Vec<_> = (0_usize..).zip(newest_first.into_iter().rev()).collect();
    page_by_key(numbered, query, |&(number, _)| Reverse(number), |(_, entry)| entry.clone())
}

fn bad_cursor() -> Error {
    Error::in_field(Code::Invalid, "cursor", "must come from a page of this list")
}

fn cut<T, Shown>(
    all: &[T],
    total: usize,
    start: usize,
    limit: Option<usize>,
    keep: impl Fn(&T) -> bool,
    show: impl Fn(&T) -> Shown,
    cursor: impl Fn(usize) -> String,
) -> Result<Page<Shown>> {
    let limit = limit.unwrap_or(DEFAULT_LIMIT);
    if !(1..=LARGEST_LIMIT).contains(&limit) {
        return Err(Error::in_field(Code::Invalid, "limit", "must be from 1 to 100"));
    }
    let passes = |place: &usize| keep(&all[*place]);
    let mut rest = (start..all.len()).filter(passes);
    Ok(Page {
        items: rest.by_ref().take(limit).map(|place| show(&all[place])).collect(),
        next: rest.next().map(&cursor),
        previous: (0..start).rev().filter(passes).take(limit).last().map(&cursor),
        before: (0..start).filter(passes).count(),
        total,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pages_neither_repeat_nor_skip_when_an_entry_drops_out() {
        let all: Vec<u32> = (0..10).collect();
        let page = |cursor, gone: u32| {
            page_of(&all, &PageQuery { limit: Some(3), cursor }, |&n| n != gone && n != 4, |&n| n)
                .unwrap()
        };
        let first = page(None, 99);
        assert_eq!((&first.items[..], first.total, first.previous), (&[0, 1, 2][..], 9, None));
        let second = page(first.next, 1);
        assert_eq!((&second.items[..], second.before), (&[3, 5, 6][..], 2));
        let third = page(second.next, 1);
        assert_eq!((&third.items[..], third.next), (&[7, 8, 9][..], None));
        assert_eq!(page(third.previous, 1).items, [3, 5, 6]);
    }
}
