# An image with MPJ at /opt/mpj. Build it in the folder of the unpacked archive:
#
#     docker build -f deploy/kubernetes/Dockerfile -t mpj .
#
# For your own program, start an image FROM this one and COPY your jars to /app.
FROM eclipse-temurin:25-jdk

COPY bin /opt/mpj/bin
COPY lib /opt/mpj/lib

# The first run stores the class-data archive, which a pod could not write.
RUN /opt/mpj/bin/mpjrun --version && test -s /opt/mpj/cache/classes-*.jsa && chmod -R a+rX /opt/mpj

ENV PATH=/opt/mpj/bin:$PATH
WORKDIR /app

# Kubernetes can check runAsNonRoot only against a number.
USER 10001:10001
