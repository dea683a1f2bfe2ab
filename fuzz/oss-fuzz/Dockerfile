FROM gcr.io/oss-fuzz-base/base-builder
# The maintainer fills this in, as main_repo in project.yaml.
ARG MAIN_REPO=""
RUN git clone --depth 1 "${MAIN_REPO:?set MAIN_REPO in the Dockerfile}" "$SRC/namekeep"
WORKDIR $SRC/namekeep
RUN cp fuzz/oss-fuzz/build.sh "$SRC/"
