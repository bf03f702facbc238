//! Refuses a damaged database before RocksDB opens it for writing.
//!
//! Left to itself, RocksDB starts afresh where `CURRENT` is missing, drops all of a log that follows
//! a fault, and deletes the tables that a shortened manifest does not name. It cannot tell a log
//! that was cut short from one that ended there, so a file beside it says how much was synced.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    os::unix::fs::FileExt,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::Duration,
};

use parking_lot::Mutex;
use rocksdb::{DB, DBRecoveryMode, Options, ReadOptions};
use serde::{Deserialize, Serialize};

const RECORD: &str = "SYNCED";
/// One page, so that a kill leaves the old record or the new.
const RECORD_BYTES: usize = 4096;
/// Under a steady load, one look covers many commits.
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
/// Of RocksDB's log format.
const BLOCK_BYTES: usize = 32 << 10;
const HEADER_BYTES: usize = 7;

/// The start of a file that is only ever appended to.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Prefix {
    length: u64,
    checksum: u32,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Synced {
    all: Prefix,
    /// Without a log's last entry, which a crash may tear.
    settled: Prefix,
}

/// By the file's name.
type Record = BTreeMap<String, Synced>;

impl Prefix {
    fn extended(self, bytes: &[u8]) -> Self {
        let mut checksum = crc32fast::Hasher::new_with_initial(self.checksum);
        checksum.update(bytes);
        Self { length: self.length + bytes.len() as u64, checksum: checksum.finalize() }
    }
}

/// The number of `000012.log` or `/000013.sst`.
fn number(name: &str, ending: &str) -> Option<u64> {
    name.trim_start_matches('/').strip_suffix(ending)?.parse().ok()
}

fn names(folder: &Path) -> io::Result<Vec<String>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
}

/// `None` if the record itself is missing or damaged, which loses no data.
fn read_record(folder: &Path) -> Option<Record> {
    let text = fs::read_to_string(folder.join(RECORD)).ok()?;
    let (checksum, json) = text.trim_end().split_once(' ')?;
    serde_json::from_str(json)
        .ok()
        .filter(|_| checksum.parse() == Ok(crc32fast::hash(json.as_bytes())))
}

/// Says what is wrong, and writes nothing. A folder that holds no data yet is sound.
pub fn verify(folder: &Path) -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let names = if folder.exists() { names(folder)? } else { Vec::new() };
    if !names.iter().any(|name| name == "CURRENT") {
        let has_data = names
            .iter()
            .any(|name| name == RECORD || name.ends_with(".sst") || name.ends_with(".log"));
        return if has_data { Err("its file CURRENT is missing".into()) } else { Ok(()) };
    }
    let newest_log = names.iter().filter_map(|name| number(name, ".log")).max();
    let (record, mut options) = (read_record(folder), Options::default());
    options.set_max_open_files(64);
    if record.is_none() {
        newest_log.ok_or("its write-ahead log is missing")?;
        options.set_wal_recovery_mode(DBRecoveryMode::TolerateCorruptedTailRecords);
    }
    let database = DB::open_for_read_only(&options, folder, false)?;
    let newest_table =
        database.live_files()?.iter().filter_map(|table| number(&table.name, ".sst")).max();

    for (name, Synced { all, settled }) in record.unwrap_or_default() {
        if !names.contains(&name) {
            // A log goes once a later one has begun and a table holds its entries.
            let is_needed = |log| all.length > 0 && Some(log) >= newest_log.min(newest_table);
            if number(&name, ".log").is_some_and(is_needed) {
                return Err(format!("its write-ahead log {name} is missing").into());
            }
            continue;
        }
        let bytes = fs::read(folder.join(&name))?;
        let is_torn = (bytes.len() as u64) < all.length && bytes.len() as u64 > settled.length;
        let expected = if is_torn { settled } else { all };
        match bytes.get(..expected.length as usize) {
            None => return Err(format!("its file {name} is cut short").into()),
            Some(start) if Prefix::default().extended(start) != expected => {
                return Err(format!("its file {name} has changed").into());
            }
            Some(_) if is_torn => {
                tracing::warn!("the last write before a crash is torn, and is left out")
            }
            Some(_) => {}
        }
    }

    // Reading a block compares its checksum.
    let mut reading = ReadOptions::default();
    reading.fill_cache(false);
    let mut entries = database.raw_iterator_opt(reading);
    entries.seek_to_first();
    while entries.valid() {
        entries.next();
    }
    Ok(entries.status()?)
}

/// Keeps the record up with an open database, on a thread of its own.
pub struct Recorder {
    state: Arc<Mutex<State>>,
    wake: mpsc::SyncSender<()>,
}

struct State {
    folder: PathBuf,
    file: File,
    record: Record,
}

impl Recorder {
    pub fn start(folder: &Path) -> io::Result<Self> {
        let file =
            File::options().create(true).write(true).truncate(false).open(folder.join(RECORD))?;
        let state =
            Arc::new(Mutex::new(State { folder: folder.to_owned(), file, record: Record::new() }));
        state.lock().update()?;
        let ((wake, woken), shared) = (mpsc::sync_channel(1), state.clone());
        std::thread::Builder::new().name("recorder".to_owned()).spawn(move || {
            for () in woken {
                // A file may go between listing and reading. The old record stays true.
                _ = shared.lock().update();
                std::thread::sleep(BETWEEN_LOOKS);
            }
        })?;
        Ok(Self { state, wake })
    }

    pub fn note_write(&self) {
        _ = self.wake.try_send(());
    }

    pub fn note_closed(&self) {
        _ = self.state.lock().update();
    }
}

impl State {
    fn update(&mut self) -> io::Result<()> {
        let mut record = Record::new();
        for name in names(&self.folder)? {
            let is_log = number(&name, ".log").is_some();
            if !is_log && !name.starts_with("MANIFEST-") {
                continue;
            }
            let (mut file, mut synced) = (
                File::open(self.folder.join(&name))?,
                self.record.get(&name).copied().unwrap_or_default(),
            );
            if file.metadata()?.len() > synced.all.length {
                let mut bytes = Vec::new();
                file.seek(SeekFrom::Start(synced.settled.length))?;
                file.read_to_end(&mut bytes)?;
                // The record must never claim more than a power cut would leave.
                file.sync_data()?;
                let last =
                    if is_log { last_entry(&bytes, synced.settled.length) } else { bytes.len() };
                let settled = synced.settled.extended(&bytes[..last]);
                synced = Synced { settled, all: settled.extended(&bytes[last..]) };
            }
            record.insert(name, synced);
        }
        if record != self.record {
            let json = serde_json::to_string(&record)?;
            let text = format!("{} {json}", crc32fast::hash(json.as_bytes()));
            self.file.write_all_at(format!("{text:RECORD_BYTES$}").as_bytes(), 0)?;
            self.record = record;
        }
        Ok(())
    }
}

/// Where the last entry starts in `bytes`, which start with an entry at that offset of a log. Each
/// fragment has a checksum, a length and a type, of which 1 and 2 begin an entry.
fn last_entry(bytes: &[u8], offset: u64) -> usize {
    let (mut at, mut last) = (0, 0);
    loop {
        let left_in_block = BLOCK_BYTES - (offset as usize + at) % BLOCK_BYTES;
        at += if left_in_block < HEADER_BYTES { left_in_block } else { 0 };
        let Some(&[.., low, high, kind]) = bytes.get(at..at + HEADER_BYTES) else { return last };
        last = if matches!(kind, 1 | 2) { at } else { last };
        at += HEADER_BYTES + usize::from(u16::from_le_bytes([low, high]));
    }
}
