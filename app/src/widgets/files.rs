//! Files that the visitor picks.

use reelgraph_api::{Code, Problem};
use web_sys::{File, HtmlInputElement};

use crate::language::{Texts, fill};

/// Takes the input's files, and clears it so that the same ones can be picked again.
pub fn take_files(input: &HtmlInputElement) -> Vec<File> {
    let files = input
        .files()
        .into_iter()
        .flat_map(|list| (0..).map_while(move |at| list.get(at)))
        .collect();
    input.set_value("");
    files
}

/// A file that the server would refuse for its size is not sent.
pub async fn read_file(t: &Texts, file: &File, megabytes: u32) -> Result<Vec<u8>, Problem> {
    if file.size() >= f64::from(megabytes << 20) {
        return Err(Problem::new(
            Code::TooLarge,
            fill(t.file_too_large, &[&file.name(), &megabytes]),
        ));
    }
    let buffer = wasm_bindgen_futures::JsFuture::from(file.array_buffer()).await;
    let unreadable = |_| Problem::new(Code::Invalid, fill(t.file_unreadable, &[&file.name()]));
    Ok(js_sys::Uint8Array::new(&buffer.map_err(unreadable)?).to_vec())
}
