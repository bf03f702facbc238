//! One file that holds a whole store, whichever engine it is on.
//!
//! After `MAGIC` comes a gzip stream of frames: a length in four bytes, little-endian, and a value
//! in SurrealDB's wire format. The first frame is the header, each later one is some records of one
//! table, and a length of 0 ends them.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufReader, Read, Write},
    path::Path,
};

use flate2::{Compression, bufread::GzDecoder, write::GzEncoder};
use serde::{Deserialize, Serialize};
use surrealdb_types::{SurrealValue, Value, vars};

use crate::{
    Error, Location, Relation, Result, Store, Writes,
    catalogue::quoted,
    engine::Pending,
    records::{decode, encode, link, rows},
    schema::{FORMAT, LASTING_TABLES},
};

const MAGIC: &[u8] = b"Reelgraph backup\n";
const RECORDS_PER_FRAME: usize = 2000;
/// A frame ends once its pictures, weights and texts pass this.
const BYTES_PER_FRAME: usize = 4 << 20;
const LARGEST_FRAME: u32 = 1 << 30;

#[derive(Serialize, Deserialize)]
struct Header {
    format: u32,
    tables: Vec<String>,
    relations: Vec<Relation>,
}

fn write_frame(output: &mut impl Write, value: &Value) -> Result<()> {
    let bytes = surrealdb_types::encode(value).map_err(Error::database)?;
    let length = (bytes.len() as u32).to_le_bytes();
    output.write_all(&length).and_then(|()| output.write_all(&bytes)).map_err(cannot_write)
}

fn cannot_write(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::StorageFull => Error::Full,
        _ => Error::Backup(format!("cannot write the backup: {cause}")),
    }
}

fn bulk(value: &Value) -> usize {
    match value {
        Value::Bytes(bytes) => bytes.len(),
        Value::String(text) => text.len(),
        Value::Array(values) => values.iter().map(bulk).sum(),
        Value::Object(fields) => fields.values().map(bulk).sum(),
        _ => 0,
    }
}

fn table_of(record: &Value) -> Result<String> {
    Ok(link(record, "id")?.table.to_string())
}

impl Store {
    /// Writes the store as it stands at one moment, while others may go on writing to it. It waits
    /// on `output`, so it belongs on a thread of its own.
    #[inline(never)]
    pub fn back_up<'a>(&'a self, output: &'a mut (dyn Write + Send)) -> Pending<'a, ()> {
        Box::pin(async move {
            let relations = self.relations().await?;
            let mut tables: Vec<&str> = LASTING_TABLES.split_whitespace().collect();
            // Nodes come before the edges that lead to them.
            tables.extend(relations.iter().map(|relation| &*relation.kind).collect::<HashSet<_>>());
            tables.extend(relations.iter().map(|relation| &*relation.name));

            output.write_all(MAGIC).map_err(cannot_write)?;
            let mut output = GzEncoder::new(output, Compression::fast());
            let names = tables.iter().map(|&table| table.to_owned()).collect();
            let header = Header { format: FORMAT, tables: names, relations: relations.clone() };
            write_frame(&mut output, &encode(header))?;
            let (mut frame, mut frame_table, mut frame_bytes) = (Vec::new(), String::new(), 0);
            let mut visit = |record: Value| {
                let table = table_of(&record)?;
                if table == "_relation" && !relations.contains(&decode(record.clone())?) {
                    return Err(Error::Backup("a relation was added meanwhile; try again".into()));
                }
                let full = frame.len() == RECORDS_PER_FRAME || frame_bytes > BYTES_PER_FRAME;
                if (full || table != frame_table) && !frame.is_empty() {
                    write_frame(&mut output, &std::mem::take(&mut frame).into_value())?;
                    frame_bytes = 0;
                }
                frame_bytes += bulk(&record);
                frame_table = table;
                frame.push(record);
                Ok(())
            };
            self.scan_together(&tables, &mut visit).await?;
            write_frame(&mut output, &frame.into_value())?;
            output.write_all(&[0; 4]).and_then(|()| output.finish()?.flush()).map_err(cannot_write)
        })
    }

    /// Fills an empty place from a backup, and opens it. The place opens in no other way until
    /// this has finished, and running it again starts over. `progress` hears of each record count.
    #[inline(never)]
    pub fn restore<'a>(
        location: Location,
        backup: &'a Backup<'a>,
        progress: &'a (dyn Fn(usize) + Sync),
    ) -> Pending<'a, Self> {
        Box::pin(async move {
            let store = Self::connect(location).await?;
            if store.setting::<u32>("format").await?.is_some() && !store.is_half_restored().await? {
                store.close().await?;
                return Err(Error::Backup(
                    "there is a store there already. Restore into a new data folder or namespace"
                        .into(),
                ));
            }
            store.put_setting("restoring", true).await?;
            let (mut frames, header) = Frames::open(backup.path)?;
            for table in header.tables.iter().filter(|&table| table != "_setting") {
                let holds_edges = header.relations.iter().any(|relation| relation.name == *table);
                let (table, kind) = (quoted(table)?, if holds_edges { "RELATION" } else { "ANY" });
                let statement = format!(
                    "{{ REMOVE TABLE IF EXISTS {table}; DEFINE TABLE {table} TYPE {kind}; }}"
                );
                store.run(&statement, vars! {}).await?;
            }
            store.run("DELETE _setting WHERE id != _setting:restoring", vars! {}).await?;
            let (mut done, mut last_table, mut writes) = (0, String::new(), Writes::default());
            while let Some(frame) = frames.next()? {
                let records = rows(frame)?;
                let Some(table) = records.first().map(table_of).transpose()? else { continue };
                let holds_edges = header.relations.iter().any(|relation| relation.name == table);
                let kind = if holds_edges { "RELATION" } else { "" };
                let statement =
                    format!("INSERT {kind} INTO {} $records RETURN NONE", quoted(&table)?);
                if table != std::mem::replace(&mut last_table, table.clone()) {
                    done += writes.finish().await?;
                }
                let (store, count) = (store.clone(), records.len());
                let write = async move { store.run(&statement, vars! { records: records }).await };
                done += writes.start(count, write).await?;
                progress(done);
            }
            progress(done + writes.finish().await?);
            store.run("DELETE _setting:restoring", vars! {}).await?;
            store.prepare_schema().await?;
            Ok(store)
        })
    }
}

/// A file that has been read to its end, and is whole.
pub struct Backup<'a> {
    path: &'a Path,
    pub records: usize,
}

impl<'a> Backup<'a> {
    pub fn check(path: &'a Path) -> Result<Self> {
        let (mut frames, mut records) = (Frames::open(path)?.0, 0);
        while let Some(frame) = frames.next()? {
            records += rows(frame).map_err(|error| frames.damaged(error))?.len();
        }
        Ok(Self { path, records })
    }
}

struct Frames<'a> {
    path: &'a Path,
    input: GzDecoder<BufReader<File>>,
}

impl<'a> Frames<'a> {
    fn open(path: &'a Path) -> Result<(Self, Header)> {
        let fault =
            |cause: &dyn std::fmt::Display| Error::Backup(format!("{}: {cause}", path.display()));
        let (mut file, mut start) = (File::open(path).map_err(|error| fault(&error))?, Vec::new());
        (&mut file)
            .take(MAGIC.len() as u64)
            .read_to_end(&mut start)
            .map_err(|error| fault(&error))?;
        if !MAGIC.starts_with(&start) {
            return Err(fault(&"this is not a Reelgraph backup"));
        }
        let mut frames = Self { path, input: GzDecoder::new(BufReader::new(file)) };
        let header = frames.next()?.unwrap_or_default();
        match decode::<Header>(header).map_err(|error| frames.damaged(error))? {
            Header { format, .. } if format > FORMAT => Err(fault(&Error::NewerFormat(format))),
            header => Ok((frames, header)),
        }
    }

    fn damaged(&self, cause: impl std::fmt::Display) -> Error {
        Error::Backup(format!("{} is cut short or damaged ({cause})", self.path.display()))
    }

    fn next(&mut self) -> Result<Option<Value>> {
        let bytes = self.next_bytes().map_err(|error| self.damaged(error))?;
        let value = (!bytes.is_empty()).then(|| surrealdb_types::decode(&bytes));
        value.transpose().map_err(|error| self.damaged(error))
    }

    fn next_bytes(&mut self) -> io::Result<Vec<u8>> {
        let (mut length, mut bytes) = ([0; 4], Vec::new());
        self.input.read_exact(&mut length)?;
        let length = u32::from_le_bytes(length).min(LARGEST_FRAME);
        // Reading past the last frame makes gzip compare its checksum.
        (&mut self.input).take(length.max(1).into()).read_to_end(&mut bytes)?;
        match bytes.len() == length as usize {
            true => Ok(bytes),
            false => Err(io::ErrorKind::UnexpectedEof.into()),
        }
    }
}
