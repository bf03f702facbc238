//! Renders the app on the server. Its calls go straight into the API's router.

use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    http::{HeaderValue, header},
    response::{IntoResponse, Response},
    routing::get,
};
use leptos::{nonce::use_nonce, prelude::*};
use leptos_axum::ResponseOptions;
use leptos_meta::MetaTags;
use reelgraph_api::{Client, Reply, Session, Transport};
use reelgraph_app::{App, Preferences, Responder};
use tower::ServiceExt;

const ADMIN_STYLES: [&str; 2] = ["/admin.css", "/console.css"];

#[derive(Clone)]
struct Renderer {
    options: LeptosOptions,
    admin_build: &'static str,
    stylesheets: Vec<String>,
    api: Router,
}

/// The app routes every path itself, and each page is sent whole, with its title and status.
pub fn router(
    options: LeptosOptions,
    admin_build: &'static str,
    stylesheets: Vec<String>,
    api: Router,
) -> Router {
    any_spawner::Executor::init_tokio().expect("no other executor has been set");
    Router::new().fallback(get(render)).with_state(Renderer {
        options,
        admin_build,
        stylesheets,
        api,
    })
}

async fn render(State(mut renderer): State<Renderer>, request: Request) -> Response {
    if request.uri().path().split('/').nth(1) == Some("admin") {
        renderer.options.output_name = renderer.admin_build.into();
    } else if renderer.admin_build != &*renderer.options.output_name {
        renderer.stylesheets.retain(|path| !ADMIN_STYLES.iter().any(|name| path.ends_with(name)));
    }
    let headers = request.headers();
    let text = |name| headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default();
    let preferences = Preferences::read(text(header::COOKIE), text(header::ACCEPT_LANGUAGE));
    let scheme = if reelgraph_http::came_over_https(headers) { "https" } else { "http" };
    let origin = format!("{scheme}://{}", text(header::HOST));
    let client = Client::new(InProcess {
        api: renderer.api.clone(),
        token: headers.get(header::AUTHORIZATION).cloned(),
    });
    let session = match client.session().await {
        Ok(session) => session,
        Err(problem) => return (problem.code.status(), problem.detail).into_response(),
    };
    let page = move || {
        document(renderer.clone(), client.clone(), preferences, session.clone(), origin.clone())
    };
    leptos_axum::render_app_async_with_context(|| {}, page)(request).await
}

fn document(
    Renderer { options, stylesheets, .. }: Renderer,
    client: Client,
    preferences: Preferences,
    session: Session,
    origin: String,
) -> impl IntoView {
    let response = expect_context::<ResponseOptions>();
    response.insert_header(header::CONTENT_SECURITY_POLICY, content_security_policy());
    provide_context(Responder::new(origin, move |status, location| {
        response.set_status(status);
        if let Some(location) = location.and_then(|location| HeaderValue::try_from(location).ok()) {
            response.insert_header(header::LOCATION, location);
        }
    }));

    view! {
        <!DOCTYPE html>
        <html lang=preferences.language.tag() data-theme=preferences.theme.name()>
            <head>
                <meta charset="utf-8" />
                <meta name="viewport" content="width=device-width, initial-scale=1" />
                <link rel="icon" href="/favicon.svg" />
                {stylesheets.into_iter().map(|href| view! { <link rel="stylesheet" href=href /> }).collect_view()}
                <AutoReload options=options.clone() />
                <HydrationScripts options />
                <MetaTags />
            </head>
            <body>
                <App client preferences session=Some(session) admin=Some(reelgraph_admin::area) />
            </body>
        </html>
    }
}

fn content_security_policy() -> HeaderValue {
    let nonce = use_nonce().expect("leptos_axum provides a nonce");
    // `cargo leptos watch` reloads the page through a socket on another port.
    let reload = if std::env::var_os("LEPTOS_WATCH").is_some() { " ws:" } else { "" };
    let policy = format!(
        "default-src 'none'; script-src 'self' 'nonce-{nonce}' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self'; \
         font-src 'self'; connect-src 'self'{reload}; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    );
    HeaderValue::try_from(policy).expect("a nonce is plain text")
}

struct InProcess {
    api: Router,
    token: Option<HeaderValue>,
}

impl Transport for InProcess {
    fn send(&self, request: axum::http::Request<Vec<u8>>) -> Reply {
        let mut request = request.map(Body::from);
        if let Some(token) = &self.token {
            request.headers_mut().insert(header::AUTHORIZATION, token.clone());
        }
        let call = self.api.clone().oneshot(request);
        Box::pin(async move {
            let Ok(response) = call.await;
            let (parts, body) = response.into_parts();
            let body =
                axum::body::to_bytes(body, usize::MAX).await.map_err(|error| error.to_string())?;
            Ok(axum::http::Response::from_parts(parts, body.into()))
        })
    }
}
