//! Changes to ratings, wishes and purchases, by which each process keeps its totals right.
//!
//! On a shared store each is also logged, in the transaction that makes it. A stored total would
//! make everyone who rates one film conflict.

use reelgraph_api::{FilmId, Mark, Stars};
use surrealdb_types::{RecordIdKey, Value, Variables, vars};

use crate::{
    DeedKind, Lineups, Result, Store,
    records::{decode, link, rows, take},
};

/// A write commits a moment after it reads the clock, so each look goes back this far.
const OVERLAP_MILLISECONDS: i64 = 5000;
pub const KEPT_MILLISECONDS: i64 = 3_600_000;

/// How a statement names these in its changes. A rating goes by its half stars, and 0 is nothing.
pub(crate) const WISH: u8 = 11;
pub(crate) const PURCHASE: u8 = 12;

pub struct Recount {
    /// On a shared store, where the same one may be heard of twice.
    pub id: Option<i64>,
    /// Each film, with what it loses and what it gains.
    pub changes: Vec<(FilmId, Option<DeedKind>, Option<DeedKind>)>,
}

/// All that a web node follows.
pub struct Pulse {
    /// By the database's clock, in Unix milliseconds.
    pub at: i64,
    pub last_change: u64,
    pub lineups: Lineups,
    pub recounts: Vec<Recount>,
}

impl Recount {
    /// `changes` holds `[film, lost, gained]`.
    fn read(id: Option<i64>, changes: Value) -> Result<Self> {
        let changes = decode::<Vec<(FilmId, u8, u8)>>(changes)?.into_iter();
        let kind = |code| match code {
            WISH => Some(DeedKind::Marked(Mark::Wish)),
            PURCHASE => Some(DeedKind::Bought),
            halves => Stars::from_halves(halves).map(DeedKind::Rated),
        };
        Ok(Self {
            id,
            changes: changes.map(|(film, lost, gained)| (film, kind(lost), kind(gained))).collect(),
        })
    }

    pub(crate) fn logged(record: &Value) -> Result<Self> {
        let id = match &link(record, "id")?.key {
            RecordIdKey::Array(parts) => parts.last().and_then(|id| id.as_int().copied()),
            _ => None,
        };
        Self::read(id, take(record, "changes")?)
    }
}

impl Store {
    /// Runs `writes` as one transaction. They set `$changes`, or return `NONE` to give up.
    pub(crate) async fn recounted(
        &self,
        writes: &str,
        mut variables: Variables,
    ) -> Result<Option<Recount>> {
        let id = self.is_shared().then(rand::random::<i64>);
        let log = match id {
            Some(_) => {
                "CREATE _recount:[time::millis(time::now()), $recount] SET changes = $changes RETURN NONE;"
            }
            None => "",
        };
        variables.insert("recount", id);
        match self.run(&format!("{{ {writes} {log} RETURN $changes; }}"), variables).await? {
            Value::None => Ok(None),
            changes => Recount::read(id, changes).map(Some),
        }
    }

    /// The same for one statement that returns the changes. Outside a block it takes a third less time.
    pub(crate) async fn recounted_by(
        &self,
        statement: &str,
        variables: Variables,
    ) -> Result<Option<Recount>> {
        match self.is_shared() {
            true => self.recounted(&format!("LET $changes = ({statement});"), variables).await,
            false => Recount::read(None, self.run(statement, variables).await?).map(Some),
        }
    }

    /// With no `earlier` pulse, it gives no recounts.
    pub async fn pulse(&self, earlier: Option<i64>) -> Result<Pulse> {
        let statement = "{
            at: time::millis(time::now()),
            last_change: _setting:last_change.value ?? 0,
            lineups: _setting:lineups.value,
            recounts: (SELECT * FROM _recount:[$since, NONE]..),
        }";
        let since = earlier.map_or(i64::MAX, |at| at - OVERLAP_MILLISECONDS);
        let pulse = self.run(statement, vars! { since: since }).await?;
        Ok(Pulse {
            at: take(&pulse, "at")?,
            last_change: take(&pulse, "last_change")?,
            lineups: decode::<Option<_>>(take(&pulse, "lineups")?)?.unwrap_or_default(),
            recounts: rows(take(&pulse, "recounts")?)?
                .iter()
                .map(Recount::logged)
                .collect::<Result<_>>()?,
        })
    }

    pub async fn forget_old_recounts(&self) -> Result<()> {
        let statement =
            "{ LET $until = time::millis(time::now()) - $kept; DELETE _recount:..[$until]; }";
        self.run(statement, vars! { kept: KEPT_MILLISECONDS }).await.map(drop)
    }
}
