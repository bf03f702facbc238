FROM rust:1.95-bookworm AS build
RUN apt-get update && apt-get install -y --no-install-recommends libclang-dev \
    && rustup target add wasm32-unknown-unknown
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package reelgraph && strip target/release/reelgraph

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
    && rm -r /var/lib/apt/lists \
    && useradd --system --uid 10001 reelgraph \
    && install -d -o reelgraph -m 700 /data
COPY --from=build /source/target/release/reelgraph /usr/local/bin/
USER reelgraph
# Only a port that is published can be reached from outside the container.
ENV REELGRAPH_DATA=/data REELGRAPH_LISTEN=0.0.0.0:3000
VOLUME /data
EXPOSE 3000
ENTRYPOINT ["reelgraph"]
CMD ["serve"]
