//! Training, and which models serve.

use axum::{Json, extract::State, http::StatusCode};
use reelgraph_api::{Lineup, Schedule, Training, TrainingOrder};
use reelgraph_shop::Shop;
use utoipa_axum::routes;

use crate::{
    caller::Admin,
    failure::Reply,
    input::{Body, Path},
    routes::Routes,
};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_training, start_training))
        .routes(routes!(cancel_job))
        .routes(routes!(publish_run))
        .routes(routes!(roll_back))
        .routes(routes!(set_schedule))
}

/// The runs, which of them serve, and the job that is under way
#[utoipa::path(
    get, path = "/admin/training", tag = "admin: training",
    responses((status = OK, body = Training)),
)]
async fn get_training(State(shop): State<Shop>, _: Admin) -> Reply<Json<Training>> {
    Ok(Json(shop.training().await?))
}

/// Start training
#[utoipa::path(
    post, path = "/admin/training", tag = "admin: training",
    request_body = TrainingOrder,
    responses((status = ACCEPTED)),
)]
async fn start_training(
    State(shop): State<Shop>,
    Admin(admin): Admin,
    Body(order): Body<TrainingOrder>,
) -> Reply<StatusCode> {
    shop.start_training(&admin.account.username, order).await?;
    Ok(StatusCode::ACCEPTED)
}

/// Cancel the job that is under way
#[utoipa::path(
    delete, path = "/admin/job", tag = "admin: training",
    responses((status = NO_CONTENT)),
)]
async fn cancel_job(State(shop): State<Shop>, _: Admin) -> Reply<StatusCode> {
    shop.cancel_job().await?;
    Ok(StatusCode::NO_CONTENT)
}

/// Fill "For you" from a run
#[utoipa::path(
    post, path = "/admin/training/runs/{number}/publish", tag = "admin: training",
    responses((status = OK, body = Lineup)),
)]
async fn publish_run(
    State(shop): State<Shop>,
    _: Admin,
    Path(number): Path<u64>,
) -> Reply<Json<Lineup>> {
    Ok(Json(shop.publish(number).await?))
}

/// Go back to the runs that served before
#[utoipa::path(
    post, path = "/admin/training/rollback", tag = "admin: training",
    responses((status = OK, body = Lineup)),
)]
async fn roll_back(State(shop): State<Shop>, _: Admin) -> Reply<Json<Lineup>> {
    Ok(Json(shop.roll_back().await?))
}

/// Set how often the store trains
#[utoipa::path(
    put, path = "/admin/training/schedule", tag = "admin: training",
    request_body = Schedule,
    responses((status = NO_CONTENT)),
)]
async fn set_schedule(
    State(shop): State<Shop>,
    _: Admin,
    Body(schedule): Body<Schedule>,
) -> Reply<StatusCode> {
    shop.set_schedule(schedule).await?;
    Ok(StatusCode::NO_CONTENT)
}
