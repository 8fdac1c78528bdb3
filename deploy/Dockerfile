# Build from the project's root: docker build -f deploy/Dockerfile -t fsrank .
FROM python:3.14-slim

# LightGBM needs OpenMP.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libgomp1 \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY pyproject.toml uv.lock README.md LICENSE ./
COPY fsrank fsrank
COPY flows flows
COPY sql sql
RUN pip install --no-cache-dir uv \
    && UV_PROJECT_ENVIRONMENT=/opt/fsrank uv sync --locked --no-cache --no-dev --no-editable --extra dask

RUN useradd --create-home fsrank && install --directory --owner fsrank /data
USER fsrank
WORKDIR /data
ENV PATH=/opt/fsrank/bin:$PATH FSRANK_HOME=/data NUMBA_CACHE_DIR=/tmp/numba PYTHONUNBUFFERED=1
ENTRYPOINT ["fsrank"]
CMD ["serve"]
