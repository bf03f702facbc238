//! The OpenAPI document, generated from the routes themselves.

use axum::Router;
use reelgraph_api::{PREFIX, Problem};
use utoipa::{
    OpenApi,
    openapi::{
        self, Content, Ref, RefOr, Required, ResponseBuilder, Type,
        path::{Operation, ParameterBuilder, ParameterIn},
        schema::Object,
        security::{Http, HttpAuthScheme, SecurityRequirement, SecurityScheme},
    },
};
use utoipa_axum::router::OpenApiRouter;

use crate::ApiState;

#[derive(OpenApi)]
#[openapi(
    info(title = "Reelgraph", description = "The API that the store's own pages use."),
    components(schemas(Problem))
)]
struct Outline;

/// Mounts `routes` under the API's prefix, and adds what holds for all of them to their document.
pub fn describe(routes: OpenApiRouter<ApiState>) -> (Router<ApiState>, openapi::OpenApi) {
    let (router, mut document) =
        OpenApiRouter::with_openapi(Outline::openapi()).nest(PREFIX, routes).split_for_parts();
    let bearer = SecurityScheme::Http(Http::new(HttpAuthScheme::Bearer));
    document.components.get_or_insert_default().add_security_scheme("token", bearer);
    let problem = ResponseBuilder::new()
        .description("The request was refused, or failed")
        .content("application/problem+json", Content::new(Some(Ref::from_schema_name("Problem"))))
        .build();
    for (path, item) in &mut document.paths.paths {
        let needs_token = matches!(path.split('/').nth(3), Some("me" | "admin"));
        for operation in [&mut item.post, &mut item.put, &mut item.delete].into_iter().flatten() {
            let key =
                ParameterBuilder::new().name("Idempotency-Key").parameter_in(ParameterIn::Header);
            let key = key.description(Some(
                "A repeat with the same key has no effect, and gets the first reply",
            ));
            operation
                .parameters
                .get_or_insert_default()
                .push(key.schema(Some(Object::with_type(Type::String))).build().into());
        }
        for operation in
            [&mut item.get, &mut item.put, &mut item.post, &mut item.delete].into_iter().flatten()
        {
            declare_path_parameters(path, operation);
            operation.responses.responses.insert("default".to_owned(), problem.clone().into());
            operation.security =
                needs_token.then(|| vec![SecurityRequirement::new("token", [""; 0])]);
        }
    }
    (router, document)
}

/// utoipa leaves out those that an extractor of our own reads.
fn declare_path_parameters(path: &str, operation: &mut Operation) {
    for name in path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}')) {
        let parameters = operation.parameters.get_or_insert_default();
        if !parameters.iter().any(|known| matches!(known, RefOr::T(known) if known.name == name)) {
            let parameter = ParameterBuilder::new().name(name).parameter_in(ParameterIn::Path);
            let text = Object::with_type(Type::String);
            parameters.push(parameter.required(Required::True).schema(Some(text)).build().into());
        }
    }
}
