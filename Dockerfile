# One image for the three services and the commands. docs/operations.md says how to run it.

FROM node:22-bookworm-slim AS build
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates python3-venv \
    && python3 -m venv /tools
WORKDIR /source
COPY . .
RUN /tools/bin/pip wheel --no-deps --wheel-dir /wheels .

FROM python:3.11-slim
COPY requirements.txt /tmp/
RUN pip install --no-cache-dir --only-binary :all: --requirement /tmp/requirements.txt
COPY --from=build /wheels /tmp/wheels
RUN pip install --no-cache-dir --no-deps /tmp/wheels/*.whl \
    && useradd --uid 10001 --no-create-home halfsplit \
    && install --directory --owner 10001 --mode 700 /data
# /data holds the database and the key only when no setting names them.
ENV HALFSPLIT_DATA_DIR=/data HOME=/tmp
USER 10001
EXPOSE 8000
ENTRYPOINT ["halfsplit"]
CMD ["serve", "--host", "0.0.0.0"]
