//! Excel workbooks, whose first sheet is read as if it had been saved as CSV.

use std::{
    error::Error,
    fs::File,
    io::{BufReader, Read, copy, sink},
    path::Path,
};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use crate::folder::open_zip;

/// Unpacked, and as text. Its strings are held in memory.
const LARGEST: u64 = 400 << 20;
const MOST_COLUMNS: u32 = 1000;
const MOST_ROWS: u32 = 1 << 20;

pub struct Sheet {
    pub csv: Vec<u8>,
    /// The names of the other sheets that have something on them.
    pub others: Vec<String>,
}

pub fn first_sheet(path: &Path) -> Result<Sheet, Box<dyn Error>> {
    let (mut archive, mut room) = (open_zip(BufReader::new(File::open(path)?))?, LARGEST);
    for index in 0..archive.len() {
        room -= copy(&mut archive.by_index(index)?.take(room), &mut sink())?;
        if room == 0 {
            return Err("it unpacks to over 400 MB; save it as CSV".into());
        }
    }
    let mut workbook = Xlsx::new(BufReader::new(File::open(path)?))?;
    let shown = workbook.sheets_metadata().iter();
    let shown = shown.filter(|sheet| {
        sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet
    });
    let mut sheet = Sheet { csv: Vec::new(), others: Vec::new() };
    for name in Vec::from_iter(shown.map(|sheet| sheet.name.clone())) {
        // Cell by cell, as one far-off cell would make the whole grid enormous.
        let (mut cells, mut at, is_first) =
            (workbook.worksheet_cells_reader(&name)?, (0, 0), sheet.csv.is_empty());
        while let Some(cell) = cells.next_cell()? {
            let (text, (row, column)) = (as_text(cell.get_value()), cell.get_position());
            if text.is_empty() {
                continue;
            } else if !is_first {
                sheet.others.push(name);
                break;
            } else if (row, column) < at || row >= MOST_ROWS || column >= MOST_COLUMNS {
                return Err(
                    "it has cells out of order, or over 1,000 columns; save it as CSV".into()
                );
            } else if sheet.csv.len() as u64 > LARGEST {
                return Err("it holds over 400 MB of text; save it as CSV".into());
            }
            let from = if row > at.0 { 0 } else { at.1 };
            let gap = "\n".repeat((row - at.0) as usize) + &",".repeat((column - from) as usize);
            sheet.csv.extend(format!("{gap}\"{}\"", text.replace('"', "\"\"")).bytes());
            at = (row, column);
        }
    }
    Ok(sheet)
}

fn as_text(value: &DataRef) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        // A computed 4.99 may be 4.9899999999999.
        DataRef::Float(number) => ((number * 1e6).round() / 1e6).to_string(),
        DataRef::Bool(truth) => truth.to_string(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(moment) => match moment.to_ymd_hms_milli() {
            (_, _, _, hour, minute, ..) if moment.as_f64() < 1.0 => format!("{hour}:{minute:02}"),
            (year, month, day, 0, 0, 0, _) => format!("{year}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
    }
}
