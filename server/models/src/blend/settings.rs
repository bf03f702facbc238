//! The settings of `default`, which `docs/models.md` lists for users.

crate::settings::settings! {
    network: bool = true;
    ease: bool = true;
    sessions: bool = true;
    recency: bool = true;
    /// Leave the scoring to the baseline unless the blend is shown to beat it.
    fallback: bool = true;

    dimension: usize = 64, 1..=512;
    hidden: usize = 128, 1..=2048;
    dropout: f64 = 0.2, 0.0..=0.9;
    users_per_batch: usize = 256, 1..=4096;
    epochs: usize = 28, 1..=10_000;
    patience: usize = 10, 1..=10_000;
    learning_rate: f64 = 0.005, 0.0..=10.0;
    learning_rate_decay: f64 = 0.97, 0.0..=1.0;
    weight_decay: f64 = 0.3, 0.0..=100.0;

    ridge: f64 = 300.0, 0.001..=1e9;
    /// As how many users each of the graph's nodes counts in EASE.
    graph_users: f64 = 100.0, 0.0..=1e6;
    /// The rows of EASE's dense matrix. It has up to twice as many columns.
    most_items: usize = 4096, 1..=20_000;
    unrated_ridge: f64 = 1.0, 0.001..=1e6;
}
