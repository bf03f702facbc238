//! A SurrealDB server, through its WebSocket protocol.
//!
//! SurrealDB's own client reads a whole result into memory over a WebSocket, and makes callers wait
//! while the server is away. A scan must stream, and a page must get its 503.

use std::{
    sync::atomic::{AtomicBool, Ordering},
    time::Duration,
};

use futures::{SinkExt, StreamExt};
use parking_lot::Mutex;
use surrealdb_rpc::{DbResult, QueryResult, db_response_from_bytes, stream::QueryStreamFrame};
use surrealdb_types::{AuthError, NotAllowedError, SurrealValue, Value, Variables, object};
use tokio::{net::TcpStream, sync::Semaphore, time::timeout};
use tokio_tungstenite::{
    MaybeTlsStream, WebSocketStream, connect_async_with_config,
    tungstenite::{ClientRequestBuilder, Message, protocol::WebSocketConfig},
};

use super::Visit;
use crate::{Error, Result, schema::DATABASE};

const MOST_CONNECTIONS: usize = 16;
const CONNECT_WITHIN: Duration = Duration::from_secs(5);
/// The server pings every five seconds, even while it works on a query.
const LONGEST_SILENCE: Duration = Duration::from_secs(20);

pub struct Server {
    /// `ws://host:port` or `wss://host:port`.
    pub address: String,
    pub namespace: String,
    /// The name and password of a root user, unless the server asks for none.
    pub user: Option<(String, String)>,
}

pub struct Remote {
    pub server: Server,
    idle: Mutex<Vec<Connection>>,
    turns: Semaphore,
    reachable: AtomicBool,
}

/// It carries one request at a time, so one that is cut short is dropped with it.
struct Connection(WebSocketStream<MaybeTlsStream<TcpStream>>);

fn unreachable(cause: impl ToString) -> Error {
    Error::Unreachable(cause.to_string())
}

fn has_expired(error: &surrealdb_types::Error) -> bool {
    matches!(error.not_allowed_details(), Some(NotAllowedError::Auth(AuthError::SessionExpired)))
}

impl Remote {
    pub fn new(server: Server) -> Self {
        let turns = Semaphore::new(MOST_CONNECTIONS);
        Self { server, idle: Mutex::default(), turns, reachable: AtomicBool::new(true) }
    }

    pub fn is_reachable(&self) -> bool {
        self.reachable.load(Ordering::Relaxed)
    }

    pub async fn query(&self, statement: &str, variables: Variables) -> Result<Vec<QueryResult>> {
        let mut replies = Vec::new();
        let mut take = |reply| match reply {
            DbResult::Query(results) => {
                replies = results;
                Ok(true)
            }
            _ => Err(Error::database("the server's reply is not that to a query")),
        };
        self.exchange("query", statement, variables, &mut take).await?;
        Ok(replies)
    }

    pub async fn stream(
        &self,
        statement: &str,
        variables: Variables,
        visit: Visit<'_>,
    ) -> Result<()> {
        let mut take = |reply: DbResult| match QueryStreamFrame::from_value(reply.into_value())? {
            QueryStreamFrame::Rows { values, .. } => {
                values.into_iter().try_for_each(&mut *visit).map(|()| false)
            }
            QueryStreamFrame::Value { .. } => Err(Error::database("a scan gave no rows")),
            QueryStreamFrame::Finished { error: Some(error), .. }
            | QueryStreamFrame::End { error: Some(error), .. } => Err(error.into()),
            frame => Ok(matches!(frame, QueryStreamFrame::End { .. })),
        };
        self.exchange("query_stream", statement, variables, &mut take).await
    }

    /// `take` gets each reply, and says whether it was the last.
    async fn exchange(
        &self,
        method: &str,
        statement: &str,
        variables: Variables,
        take: &mut (dyn FnMut(DbResult) -> Result<bool> + Send),
    ) -> Result<()> {
        let _turn = self.turns.acquire().await.map_err(Error::database)?;
        let outcome = async {
            let parameters = vec![statement.into_value(), variables.into_value()];
            let (mut connection, mut reply) = loop {
                let idle = self.idle.lock().pop();
                let is_new = idle.is_none();
                let mut connection = match idle {
                    Some(connection) => connection,
                    None => Connection::open(&self.server).await?,
                };
                connection.send(method, parameters.clone()).await?;
                match connection.answer().await? {
                    // Nothing has run, and a new connection signs in afresh.
                    Err(error) if !is_new && has_expired(&error) => {}
                    reply => break (connection, reply?),
                }
            };
            while !take(reply)? {
                reply = connection.reply().await?;
            }
            self.idle.lock().push(connection);
            Ok(())
        };
        let outcome = outcome.await;
        let reached = !matches!(outcome, Err(Error::Unreachable(_)));
        if !reached {
            self.idle.lock().clear();
        }
        match (self.reachable.swap(reached, Ordering::Relaxed), &outcome) {
            (true, Err(error)) if !reached => tracing::warn!("{error}"),
            (false, _) if reached => tracing::info!("the database answers again"),
            _ => {}
        }
        outcome
    }
}

impl Connection {
    async fn open(server: &Server) -> Result<Self> {
        let address = server.address.trim_end_matches('/').trim_end_matches("/rpc");
        let address = format!("{address}/rpc").parse().map_err(Error::database)?;
        let request = ClientRequestBuilder::new(address).with_sub_protocol("flatbuffers");
        let config = WebSocketConfig::default().max_message_size(None).max_frame_size(None);
        let connected = connect_async_with_config(request, Some(config), true);
        let (socket, _) =
            timeout(CONNECT_WITHIN, connected).await.map_err(unreachable)?.map_err(unreachable)?;
        let mut connection = Self(socket);
        if let Some((user, password)) = server.user.clone() {
            connection
                .send("signin", vec![Value::Object(object! { user: user, pass: password })])
                .await?;
            connection.reply().await.map_err(|error| match error {
                Error::Database(cause) => unreachable(format!("it refused the sign-in: {cause}")),
                other => other,
            })?;
        }
        connection
            .send("use", vec![server.namespace.clone().into_value(), DATABASE.into_value()])
            .await?;
        connection.reply().await?;
        Ok(connection)
    }

    async fn send(&mut self, method: &str, parameters: Vec<Value>) -> Result<()> {
        let request = object! { id: 1, method: method.to_owned(), params: parameters };
        let bytes = surrealdb_types::encode(&Value::Object(request)).map_err(Error::database)?;
        let sent = timeout(LONGEST_SILENCE, self.0.send(Message::binary(bytes))).await;
        sent.map_err(unreachable)?.map_err(unreachable)
    }

    async fn reply(&mut self) -> Result<DbResult> {
        Ok(self.answer().await??)
    }

    async fn answer(&mut self) -> Result<Result<DbResult, surrealdb_types::Error>> {
        loop {
            match timeout(LONGEST_SILENCE, self.0.next()).await.map_err(unreachable)? {
                Some(Ok(Message::Binary(bytes))) => {
                    return Ok(db_response_from_bytes(&bytes)?.result);
                }
                Some(Ok(Message::Close(_))) | None => return Err(unreachable("it hung up")),
                Some(Ok(_)) => {}
                Some(Err(error)) => return Err(unreachable(error)),
            }
        }
    }
}
