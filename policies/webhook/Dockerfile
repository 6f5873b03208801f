# From the repository's root: docker build --file policies/webhook/Dockerfile --tag leeway:0.1.0 .
FROM rust:1.96-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package kube-leeway-cli

FROM gcr.io/distroless/cc-debian12:nonroot
COPY --from=build /src/target/release/leeway /usr/local/bin/leeway
ENTRYPOINT ["/usr/local/bin/leeway"]
