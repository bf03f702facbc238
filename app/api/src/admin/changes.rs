//! The audit log.

crate::wire! {
    pub struct AuditEntry {
        pub number: u64,
        /// Unix seconds.
        pub at: i64,
        pub by: String,
        pub summary: String,
        pub edits: Edits,
        /// An import cannot be undone, nor can a change twice.
        pub can_undo: bool,
        pub undone_by: Option<u64>,
    }

    #[derive(Default)]
    pub struct Edits {
        /// The first 200.
        pub shown: Vec<EditShown>,
        pub total: usize,
    }

    pub struct EditShown {
        pub action: Action,
        /// `film`, `edge`, `relation`, or a node's kind.
        pub kind: String,
        pub name: String,
        pub fields: Vec<FieldChange>,
    }

    #[derive(Copy, Eq)]
    #[serde(rename_all = "snake_case")]
    pub enum Action {
        Added,
        Changed,
        Removed,
    }

    pub struct FieldChange {
        pub field: String,
        pub before: String,
        pub after: String,
    }
}
