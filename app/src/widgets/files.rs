//! Files that the visitor picks.

use reelgraph_api::{Code, Problem};
use send_wrapper::SendWrapper;
use web_sys::{File, HtmlInputElement};

use crate::language::{Texts, fill};

/// It is read each time it is sent. A browser refuses to read one that has changed since it was picked.
#[derive(Clone)]
pub struct ChosenFile(SendWrapper<File>);

impl ChosenFile {
    /// Clears the input, so that the same file can be picked again.
    pub fn take(input: &HtmlInputElement) -> Option<Self> {
        let file = input.files()?.get(0)?;
        input.set_value("");
        Some(Self(SendWrapper::new(file)))
    }

    pub fn name(&self) -> String {
        self.0.name()
    }

    /// A file that the server would refuse for its size is not sent.
    pub async fn read(&self, t: &Texts, megabytes: usize) -> Result<Vec<u8>, Problem> {
        if self.0.size() >= (megabytes << 20) as f64 {
            let text = fill(t.file_too_large, &[&self.name(), &megabytes]);
            return Err(Problem::new(Code::TooLarge, text));
        }
        let buffer = wasm_bindgen_futures::JsFuture::from(self.0.array_buffer()).await;
        let unreadable = |_| Problem::new(Code::Invalid, fill(t.file_unreadable, &[&self.name()]));
        Ok(js_sys::Uint8Array::new(&buffer.map_err(unreadable)?).to_vec())
    }
}
