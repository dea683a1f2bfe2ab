FROM gcr.io/oss-fuzz-base/base-builder
COPY . $SRC/namekeep
WORKDIR $SRC/namekeep
RUN cp .clusterfuzzlite/build.sh "$SRC/"
