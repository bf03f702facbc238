//! Files and services from outside. Each reader checks all of its input and returns plain data, so
//! nothing is written until everything has been read.

pub mod atomic;
pub mod catalogue;
mod cells;
mod dates;
mod error;
pub mod export;
mod folder;
pub mod history;
pub mod ids;
mod json;
mod lists;
pub mod matching;
pub mod picture;
pub mod services;
pub mod starter;
mod table;
mod text;
mod workbook;

pub use self::{
    cells::name as tidy_name,
    error::{Error, Rejected},
    folder::scratch_folder,
    text::read_text,
};
