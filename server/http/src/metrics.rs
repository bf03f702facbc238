//! Figures for Prometheus. They are served on an address of their own, and never with the site.

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    http::{Method, StatusCode, header::CONTENT_TYPE},
    routing::get,
};
use prometheus_client::{
    encoding::{EncodeLabelSet, text::encode},
    metrics::{
        family::Family,
        gauge::Gauge,
        histogram::{Histogram, exponential_buckets},
    },
    registry::Registry,
};
use reelgraph_shop::Shop;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

#[derive(Clone, Debug, Hash, PartialEq, Eq, EncodeLabelSet)]
struct Labels {
    method: &'static str,
    route: String,
    status: u16,
}

pub struct Metrics {
    requests: Family<Labels, Histogram, fn() -> Histogram>,
    under_way: Gauge,
}

pub struct UnderWay<'a>(&'a Gauge);

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Default for Metrics {
    fn default() -> Self {
        let requests = Family::new_with_constructor(
            (|| Histogram::new(exponential_buckets(0.00025, 4.0, 9))) as _,
        );
        Self { requests, under_way: Gauge::default() }
    }
}

impl Metrics {
    pub(crate) fn under_way(&self) -> UnderWay<'_> {
        self.under_way.inc();
        UnderWay(&self.under_way)
    }

    pub(crate) fn note(&self, method: &Method, route: &str, status: StatusCode, took: Duration) {
        // A client may invent methods, and each would be a new series.
        let method = ["GET", "POST", "PUT", "DELETE"]
            .into_iter()
            .find(|&known| method == known)
            .unwrap_or("other");
        let labels = Labels { method, route: route.to_owned(), status: status.as_u16() };
        self.requests.get_or_create(&labels).observe(took.as_secs_f64());
    }

    pub fn router(self: Arc<Self>, shop: Shop) -> Router {
        Router::new()
            .route("/metrics", get(async move || ([(CONTENT_TYPE, MEDIA_TYPE)], self.text(&shop))))
    }

    fn text(&self, shop: &Shop) -> String {
        let mut registry = Registry::with_prefix("reelgraph");
        registry.register("request_seconds", "How long requests took", self.requests.clone());
        registry.register("requests_under_way", "Requests being answered", self.under_way.clone());
        for (name, help, value) in shop.gauges() {
            let gauge = Gauge::<i64>::default();
            gauge.set(value as i64);
            registry.register(name, help, gauge);
        }
        let mut text = String::new();
        encode(&mut text, &registry).expect("writing to a string cannot fail");
        text
    }
}
