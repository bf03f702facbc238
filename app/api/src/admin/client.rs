//! The admin's calls.

use http::Method;

use crate::{
    client::{Answer, Handling, NO_BODY, query, segment},
    *,
};

fn account(username: &str, rest: &str) -> String {
    format!("/admin/accounts/{}{rest}", segment(username))
}

fn film(id: &FilmId, rest: &str) -> String {
    format!("/admin/films/{}{rest}", segment(id.as_str()))
}

impl Client {
    pub async fn dashboard(&self, period: Period) -> Answer<Dashboard> {
        self.get(format!("/admin/dashboard?{}", query(&period))).await
    }

    pub async fn accounts(&self, lookup: &Lookup, page: &PageQuery) -> Answer<Page<ListedAccount>> {
        self.get(format!("/admin/accounts?{}&{}", query(lookup), query(page))).await
    }

    pub async fn invite(&self, invitation: &Invitation) -> Answer<Credentials> {
        self.call(Method::POST, "/admin/accounts".into(), Some(invitation)).await
    }

    pub async fn remove_account(&self, username: &str) -> Answer<()> {
        self.call(Method::DELETE, account(username, ""), NO_BODY).await
    }

    pub async fn reset_password(&self, username: &str) -> Answer<Credentials> {
        self.call(Method::POST, account(username, "/password-reset"), NO_BODY).await
    }

    pub async fn set_role(&self, username: &str, role: Role) -> Answer<Account> {
        self.call(Method::PUT, account(username, "/role"), Some(RoleChange { role })).await
    }

    pub async fn grant_credit(&self, username: &str, amount: &Amount) -> Answer<Account> {
        self.call(Method::POST, account(username, "/credit"), Some(amount)).await
    }

    pub async fn deduct_credit(&self, username: &str, amount: &Amount) -> Answer<Account> {
        self.call(Method::POST, account(username, "/deductions"), Some(amount)).await
    }

    pub async fn release_override(&self, id: &FilmId, key: &str) -> Answer<EditableFilm> {
        self.call(Method::DELETE, film(id, &format!("/overrides/{}", segment(key))), NO_BODY).await
    }

    pub async fn issue_gift_code(&self, amount: &Amount) -> Answer<GiftCode> {
        self.call(Method::POST, "/admin/gift-codes".into(), Some(amount)).await
    }

    pub async fn see_as(&self, username: &str) -> Answer<ShopperView> {
        self.get(account(username, "")).await
    }

    pub async fn placing(&self, username: &str, film: &str) -> Answer<Placing> {
        self.get(account(username, &format!("/films/{}", segment(film)))).await
    }

    pub async fn ripples_of(&self, username: &str) -> Answer<Ripples> {
        self.get(account(username, "/ripples")).await
    }

    pub async fn stock(&self, lookup: &Lookup, page: &PageQuery) -> Answer<Page<Film>> {
        self.get(format!("/admin/films?{}&{}", query(lookup), query(page))).await
    }

    pub async fn editable_film(&self, id: &FilmId) -> Answer<EditableFilm> {
        self.get(film(id, "")).await
    }

    pub async fn add_film(&self, draft: &FilmDraft) -> Answer<EditableFilm> {
        self.call(Method::POST, "/admin/films".into(), Some(draft)).await
    }

    pub async fn revise_film(&self, id: &FilmId, revision: &FilmRevision) -> Answer<EditableFilm> {
        self.call(Method::PUT, film(id, ""), Some(revision)).await
    }

    pub async fn delete_film(&self, id: &FilmId) -> Answer<()> {
        self.call(Method::DELETE, film(id, ""), NO_BODY).await
    }

    /// `kind` is `poster` or `still`. `None` removes the picture.
    pub async fn set_picture(
        &self,
        id: &FilmId,
        kind: &str,
        file: Option<Vec<u8>>,
    ) -> Answer<EditableFilm> {
        match file {
            Some(file) => self.upload(Method::PUT, film(id, &format!("/{kind}")), file).await,
            None => self.call(Method::DELETE, film(id, &format!("/{kind}")), NO_BODY).await,
        }
    }

    pub async fn schema(&self) -> Answer<Schema> {
        self.get("/admin/graph/schema".into()).await
    }

    pub async fn find_vertices(&self, lookup: &Lookup) -> Answer<Vec<Vertex>> {
        self.get(format!("/admin/graph/nodes?{}", query(lookup))).await
    }

    pub async fn vertex(&self, id: &str) -> Answer<VertexDetails> {
        self.get(format!("/admin/graph/nodes/{}", segment(id))).await
    }

    pub async fn neighbours(
        &self,
        id: &str,
        by: &Expansion,
        page: &PageQuery,
    ) -> Answer<Neighbours> {
        self.get(format!(
            "/admin/graph/nodes/{}/neighbours?{}&{}",
            segment(id),
            query(by),
            query(page)
        ))
        .await
    }

    pub async fn subgraph(&self, ids: &[String]) -> Answer<Subgraph> {
        self.call(Method::POST, "/admin/graph/subgraph".into(), Some(ids)).await
    }

    pub async fn path(&self, ends: &PathQuery) -> Answer<Subgraph> {
        self.get(format!("/admin/graph/path?{}", query(ends))).await
    }

    pub async fn edit_graph(&self, edit: &GraphEdit) -> Answer<Edited> {
        self.call(Method::POST, "/admin/graph/edits".into(), Some(edit)).await
    }

    pub async fn run_query(&self, typed: &GraphQuery) -> Answer<QueryResult> {
        self.call_as(Handling::Long, Method::POST, "/admin/graph/query".into(), Some(typed)).await
    }

    pub async fn cancel_query(&self) -> Answer<()> {
        self.call(Method::DELETE, "/admin/graph/query".into(), NO_BODY).await
    }

    pub async fn commit_preview(&self, id: &str) -> Answer<Edited> {
        self.call(Method::POST, format!("/admin/graph/previews/{}/commit", segment(id)), NO_BODY)
            .await
    }

    pub async fn notebook(&self) -> Answer<Notebook> {
        self.get("/admin/graph/queries".into()).await
    }

    pub async fn save_query(&self, named: &NamedQuery) -> Answer<()> {
        self.call(Method::POST, "/admin/graph/queries".into(), Some(named)).await
    }

    pub async fn forget_query(&self, name: &str) -> Answer<()> {
        self.call(Method::DELETE, format!("/admin/graph/queries/{}", segment(name)), NO_BODY).await
    }

    pub async fn changes(&self, page: &PageQuery) -> Answer<Page<AuditEntry>> {
        self.get(format!("/admin/changes?{}", query(page))).await
    }

    pub async fn undo(&self, number: u64) -> Answer<Edited> {
        self.call(Method::POST, format!("/admin/changes/{number}/undo"), NO_BODY).await
    }

    pub async fn start_import(
        &self,
        name: &str,
        options: &ImportOptions,
        file: Vec<u8>,
    ) -> Answer<()> {
        let path = format!("/admin/imports/{}?{}", segment(name), query(options));
        self.upload(Method::POST, path, file).await
    }

    pub async fn guess_columns(&self, name: &str, file: Vec<u8>) -> Answer<Vec<ColumnGuess>> {
        self.upload(Method::POST, format!("/admin/columns/{}", segment(name)), file).await
    }

    pub async fn start_fetch(&self, order: &FetchOrder) -> Answer<()> {
        self.call(Method::POST, "/admin/fetches".into(), Some(order)).await
    }

    pub async fn start_enriching(&self, order: &EnrichOrder) -> Answer<()> {
        self.call(Method::POST, "/admin/enrichments".into(), Some(order)).await
    }

    pub async fn training(&self) -> Answer<Training> {
        self.get("/admin/training".into()).await
    }

    pub async fn start_training(&self, order: &TrainingOrder) -> Answer<()> {
        self.call(Method::POST, "/admin/training".into(), Some(order)).await
    }

    pub async fn cancel_job(&self) -> Answer<()> {
        self.call(Method::DELETE, "/admin/job".into(), NO_BODY).await
    }

    pub async fn publish_run(&self, number: u64) -> Answer<Lineup> {
        self.call(Method::POST, format!("/admin/training/runs/{number}/publish"), NO_BODY).await
    }

    pub async fn roll_back(&self) -> Answer<Lineup> {
        self.call(Method::POST, "/admin/training/rollback".into(), NO_BODY).await
    }

    pub async fn set_schedule(&self, schedule: Schedule) -> Answer<()> {
        self.call(Method::PUT, "/admin/training/schedule".into(), Some(schedule)).await
    }
}
