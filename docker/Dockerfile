# From the top of the checkout: docker build -f docker/Dockerfile -t overland .

# Debian 12, or an image made from it.
ARG BASE_IMAGE=debian:12-slim

FROM ${BASE_IMAGE} AS build
WORKDIR /src
# ccache keys on the locale, and a mounted cache was most likely filled in this one.
ENV LANG=C.UTF-8
COPY scripts/install-packages scripts/packages.txt scripts/packages-deb.txt scripts/
RUN scripts/install-packages scripts/packages.txt scripts/packages-deb.txt
COPY . .
# How many compilers run at once. Empty: as many as the cores and memory allow.
ARG JOBS=
RUN ./dev package && build/overland sample /sample && chmod -R a+rX /sample

FROM ${BASE_IMAGE}
LABEL org.opencontainers.image.title="Overland" \
      org.opencontainers.image.description="Ground route planning for simulators"
COPY --from=build /src/build/overland_*.deb /tmp/
# GDAL's libraries depend on fonts and PDF tables, which no driver that Overland opens ever reads.
RUN printf 'path-exclude=/usr/share/%s/*\n' fonts info locale man poppler >/etc/dpkg/dpkg.cfg.d/overland \
 && apt-get update \
 && DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends /tmp/overland_*.deb \
 && apt-get clean \
 && rm -rf /tmp/*.deb /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --no-create-home --shell /usr/sbin/nologin overland
COPY --from=build /sample /usr/share/overland/sample

# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
ENV OVERLAND_LISTEN=0.0.0.0:50051 OVERLAND_HTTP=0.0.0.0:8080
EXPOSE 50051 8080
# The port opens once the world is loaded, which can take minutes for a country.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m CMD ["overland", "health"]
ENTRYPOINT ["overland"]
CMD ["serve"]
