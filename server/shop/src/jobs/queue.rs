//! Jobs in a server, which shows their results as soon as they end.

use std::{fs::File, io::Seek, sync::Arc};

use bytes::Bytes;
use reelgraph_api::{Code, EnrichOrder, ExportFormat, FetchOrder, ImportOptions};
use reelgraph_import::{export::Export, scratch_folder};
use tokio::sync::{RwLock, watch};

use super::{Job, Lease, Listener, export, import, upload::Upload, worker};
use crate::{Error, Result, Shop, aside, blocking, uninterrupted};

#[derive(Default)]
pub struct Queue {
    /// Shared by each job of this process until it has written how it ended.
    running: Arc<RwLock<()>>,
    closing: watch::Sender<bool>,
}

fn another_job() -> Error {
    Error::refused(Code::Conflict, "a job is running; wait for it, or cancel it")
}

impl Shop {
    /// For the command line: waits for its turn, and for the job to end.
    pub async fn run_job(&self, job: Job, listener: Listener<'_>) -> Result<String> {
        if job.name().is_none() {
            return worker::run_in_turn(self.store(), &*self.0.settings.models, job, listener)
                .await;
        }
        let lease =
            worker::await_turn(self.store(), &job, listener).await?.ok_or_else(another_job)?;
        self.perform(job, lease, listener).await
    }

    /// Starts a job in the background, unless another is running. `kept` lasts as long as it does.
    pub(crate) async fn start_job(
        &self,
        by: &str,
        job: Job,
        kept: impl Send + 'static,
    ) -> Result<()> {
        if self.store().is_shared() && matches!(job, Job::Train { .. }) {
            return Lease::offer(self.store(), by, &job)
                .await?
                .then_some(())
                .ok_or_else(another_job);
        }
        let (shop, by) = (self.clone(), by.to_owned());
        uninterrupted(async move {
            let lease = shop.keep_jobs_out(job.name().unwrap_or_default(), &by).await?;
            tokio::spawn(async move { (shop.perform(job, lease, &|_| {}).await, drop(kept)) });
            Ok(())
        })
        .await
    }

    pub(crate) async fn keep_jobs_out(&self, name: &str, by: &str) -> Result<Lease> {
        Lease::begin(self.store(), name, by, None).await?.ok_or_else(another_job)
    }

    pub async fn start_import(
        &self,
        by: &str,
        name: String,
        options: ImportOptions,
        file: Bytes,
    ) -> Result<()> {
        import::check(&options)?;
        let Upload { folder, path, name } = Upload::keep(&name, file).await?;
        self.start_job(by, Job::Import { path, name, options }, folder).await
    }

    pub async fn start_fetch(&self, by: &str, order: FetchOrder) -> Result<()> {
        self.start_job(by, Job::Fetch(order, self.0.settings.services.clone()), ()).await
    }

    pub async fn start_enriching(&self, by: &str, order: EnrichOrder) -> Result<()> {
        let settings = &self.0.settings;
        let tmdb_key =
            order.tmdb_key.filter(|key| !key.trim().is_empty()).or(settings.tmdb_key.clone());
        self.start_job(
            by,
            Job::Enrich(EnrichOrder { tmdb_key, ..order }, settings.services.clone()),
            (),
        )
        .await
    }

    /// A zip of what `export` writes, in a file that goes when it is closed.
    pub async fn export_zip(&self, format: ExportFormat) -> Result<File> {
        let scratch = scratch_folder()?;
        let folder = scratch.path().join("reelgraph");
        export::export(self.store(), folder.clone(), format).await?;
        blocking(move || {
            let mut zip = tempfile::tempfile()?;
            Export { folder: &folder, format }.zip(&mut zip)?;
            drop(scratch);
            Ok(zip.rewind().map(|()| zip)?)
        })
        .await?
    }

    pub async fn back_up<Output: std::io::Write + Send + 'static>(
        &self,
        mut output: Output,
    ) -> Result<Output> {
        let store = self.store().clone();
        aside(async move { Ok(store.back_up(&mut output).await.map(|()| output)?) }).await
    }

    /// In a file that goes when it is closed.
    pub async fn backup_file(&self) -> Result<File> {
        let mut file =
            self.back_up(tempfile::tempfile_in(&self.0.settings.private_folder)?).await?;
        Ok(file.rewind().map(|()| file)?)
    }

    pub async fn cancel_job(&self) -> Result<()> {
        Ok(self.store().cancel_job("The job was cancelled before it began.").await?)
    }

    /// Cancels this process's job, and waits until it has written how it ended.
    pub(crate) async fn finish_jobs(&self) {
        self.0.jobs.closing.send_replace(true);
        drop(self.0.jobs.running.write().await);
    }

    async fn perform(&self, job: Job, lease: Lease, listener: Listener<'_>) -> Result<String> {
        let (_running, mut closing) =
            (self.0.jobs.running.read().await, self.0.jobs.closing.subscribe());
        let cancel_on_closing = async {
            _ = closing.wait_for(|&closing| closing).await;
            lease.cancel();
            std::future::pending().await
        };
        let outcome = tokio::select! {
            outcome = lease.run(job, &*self.0.settings.models, listener) => outcome,
            never = cancel_on_closing => never,
        };
        // A job that failed may have done part of its work.
        let followed = self.catch_up().await;
        let outcome = outcome.and_then(|summary| followed.map(|()| summary));
        worker::log(&outcome);
        lease.end(Some(&outcome)).await;
        outcome
    }
}
