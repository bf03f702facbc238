//! Writes a catalogue and its ratings in the formats that `catalogue` reads.

use std::{
    fs::File,
    io::{self, BufWriter, Seek, Write},
    path::{Path, PathBuf},
};

use reelgraph_api::{ExportFormat, FilmId, FilmRecord, NodeId, Relation, Stars, spreadsheet_safe};
use serde_json::{Value, json};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

/// Goes before the id of a rater who was imported, so that the next store can give them the same.
pub const KEPT_ID: &str = "rater:";

/// One file of rows.
pub struct Sheet {
    output: Output,
    columns: Vec<&'static str>,
}

enum Output {
    Csv(Box<csv::Writer<File>>),
    JsonLines(BufWriter<File>),
    Atomic(BufWriter<File>),
}

fn text(cell: &Value) -> String {
    match cell {
        Value::Null => String::new(),
        Value::String(text) => spreadsheet_safe(text),
        Value::Array(values) if values.is_empty() => String::new(),
        other => other.to_string(),
    }
}

impl Sheet {
    /// `header` has RecBole's `name:type` for each column.
    fn create(path: PathBuf, format: ExportFormat, header: &'static str) -> io::Result<Self> {
        let mut file = File::create_new(path)?;
        let columns: Vec<_> =
            header.split(' ').filter_map(|column| column.split(':').next()).collect();
        let output = match format {
            ExportFormat::Csv => {
                // Without a byte-order mark, Excel takes UTF-8 for the local code page.
                file.write_all("\u{feff}".as_bytes())?;
                let mut writer = csv::Writer::from_writer(file);
                writer.write_record(&columns)?;
                Output::Csv(Box::new(writer))
            }
            ExportFormat::Jsonl => Output::JsonLines(BufWriter::new(file)),
            ExportFormat::RecBole => {
                writeln!(file, "{}", header.replace(' ', "\t"))?;
                Output::Atomic(BufWriter::new(file))
            }
        };
        Ok(Self { output, columns })
    }

    fn write(&mut self, cells: &[Value]) -> io::Result<()> {
        match &mut self.output {
            Output::Csv(writer) => Ok(writer.write_record(cells.iter().map(text))?),
            Output::JsonLines(file) => {
                let filled = self.columns.iter().zip(cells).filter(|(_, cell)| !cell.is_null());
                let fields: Vec<_> =
                    filled.map(|(name, cell)| format!("\"{name}\":{cell}")).collect();
                writeln!(file, "{{{}}}", fields.join(","))
            }
            Output::Atomic(file) => {
                // These files have no quoting, but pandas, which RecBole reads them with, looks for it.
                let plain = |cell| {
                    let text = text(cell).replace(['\t', '\r', '\n'], " ");
                    text.strip_prefix('"').map_or(text.clone(), |rest| format!("“{rest}"))
                };
                writeln!(file, "{}", cells.iter().map(plain).collect::<Vec<_>>().join("\t"))
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self.output {
            Output::Csv(mut writer) => writer.flush(),
            Output::JsonLines(mut file) | Output::Atomic(mut file) => file.flush(),
        }
    }

    pub fn rating(&mut self, rater: &str, film: &FilmId, stars: Stars, at: i64) -> io::Result<()> {
        self.write(&[json!(rater), json!(film), json!(stars), json!(at)])
    }
}

pub struct Export<'a> {
    pub folder: &'a Path,
    pub format: ExportFormat,
}

impl Export<'_> {
    /// RecBole names every file for the folder, and tells them apart by their `atomic_ending`.
    fn sheet(&self, stem: &str, atomic_ending: &str, header: &'static str) -> io::Result<Sheet> {
        let name = match self.format {
            ExportFormat::Csv => format!("{stem}.csv"),
            ExportFormat::Jsonl => format!("{stem}.jsonl"),
            ExportFormat::RecBole => {
                format!("{}.{atomic_ending}", self.folder.file_name().unwrap_or_default().display())
            }
        };
        Sheet::create(self.folder.join(name), self.format, header)
    }

    fn is_atomic(&self) -> bool {
        self.format == ExportFormat::RecBole
    }

    pub fn films(&self, films: &[FilmRecord]) -> io::Result<()> {
        let header = match self.is_atomic() {
            true => {
                "item_id:token title:token_seq alternative_titles:token_seq year:token runtime:float price:float \
                     summary:token_seq trailer_url:token watch_url:token imdb_id:token tmdb_id:token withdrawn:token"
            }
            false => {
                "id title alternative_titles year runtime price summary trailer_url watch_url imdb_id tmdb_id withdrawn"
            }
        };
        let mut sheet = self.sheet("films", "item", header)?;
        for film in films {
            sheet.write(&[
                json!(film.id),
                json!(film.title),
                json!(film.alternative_titles),
                json!(film.year),
                json!(film.runtime_minutes),
                json!(film.price_cents.0 as f64 / 100.0),
                json!(film.summary),
                json!(film.trailer_url),
                json!(film.watch_url),
                json!(film.imdb_id.map(|id| format!("tt{id:07}"))),
                json!(film.tmdb_id),
                json!(film.withdrawn),
            ])?;
        }
        sheet.finish()?;
        if self.is_atomic() {
            let mut links = self.sheet("", "link", "item_id:token entity_id:token")?;
            films.iter().try_for_each(|film| links.write(&[json!(film.id), json!(film.id)]))?;
            links.finish()?;
        }
        Ok(())
    }

    /// Each of `nodes` is an id, a kind and a name.
    pub fn graph<'a>(
        &self,
        relations: &[Relation],
        mut nodes: impl Iterator<Item = (&'a NodeId, &'a str, &'a str)>,
        mut facts: impl Iterator<Item = (&'a FilmId, &'a Relation, &'a NodeId, &'a str, u32)>,
    ) -> io::Result<()> {
        let atomic = self.is_atomic();
        if !atomic {
            let mut sheet = self.sheet("relations", "", "relation kind")?;
            relations.iter().try_for_each(|relation| {
                sheet.write(&[json!(relation.name), json!(relation.kind)])
            })?;
            sheet.finish()?;
        }
        let header = if atomic { "ent_id:token kind:token name:token_seq" } else { "id kind name" };
        let mut sheet = self.sheet("nodes", "ent", header)?;
        nodes
            .try_for_each(|(id, kind, name)| sheet.write(&[json!(id), json!(kind), json!(name)]))?;
        sheet.finish()?;

        let header = if atomic {
            "head_id:token relation_id:token tail_id:token"
        } else {
            "film_id relation node_id name place"
        };
        let mut sheet = self.sheet("facts", "kg", header)?;
        facts.try_for_each(|(film, relation, node, name, place)| {
            let cells = [json!(film), json!(relation.name), json!(node), json!(name), json!(place)];
            sheet.write(&cells[..sheet.columns.len()])
        })?;
        sheet.finish()
    }

    pub fn ratings(&self) -> io::Result<Sheet> {
        let header = match self.is_atomic() {
            true => "user_id:token item_id:token rating:float timestamp:float",
            false => "user_id film_id rating timestamp",
        };
        self.sheet("ratings", "inter", header)
    }

    /// `kind` is `poster` or `still`.
    pub fn album(&self, kind: &str) -> io::Result<Album> {
        Ok(Album(ZipWriter::new(BufWriter::new(File::create_new(
            self.folder.join(format!("{kind}s.zip")),
        )?))))
    }

    /// Packs what has been written, under the folder's own name.
    pub fn zip(&self, output: impl Write + Seek) -> io::Result<()> {
        let mut zip = ZipWriter::new(BufWriter::new(output));
        for entry in self.folder.read_dir()? {
            let (entry, folder) = (entry?, self.folder.file_name().unwrap_or_default());
            let options = SimpleFileOptions::default()
                .compression_level(Some(1))
                .large_file(entry.metadata()?.len() >= 1 << 31);
            zip.start_file(
                format!("{}/{}", folder.display(), entry.file_name().display()),
                options,
            )?;
            io::copy(&mut File::open(entry.path())?, &mut zip)?;
        }
        zip.finish()?.flush()
    }
}

pub struct Album(ZipWriter<BufWriter<File>>);

impl Album {
    pub fn add(&mut self, film: &FilmId, media_type: &str, bytes: &[u8]) -> io::Result<()> {
        let ending = media_type.trim_start_matches("image/").replace("jpeg", "jpg");
        let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
        self.0.start_file(format!("{film}.{ending}"), options)?;
        self.0.write_all(bytes)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()?.flush()
    }
}
