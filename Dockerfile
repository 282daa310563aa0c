# This image has not been built or run.
# It reads /etc/oceanid/oceanid.yaml and keeps its data in the volume /var/lib/oceanid. To publish its ports, 9031 and
# 8031, the config needs listen.host: 0.0.0.0, and therefore listen.tls.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn -B -q -Dquick -DskipTests -pl release -am package \
 && mkdir /opt/oceanid \
 && tar -xzf release/target/oceanid-*.tar.gz -C /opt/oceanid --strip-components=1 \
 && rm -r /opt/oceanid/optional/sandbox

FROM eclipse-temurin:17-jre
COPY --from=build /opt/oceanid /opt/oceanid
RUN useradd --system --uid 10001 --home-dir /var/lib/oceanid oceanid \
 && install -d -o oceanid -m 0700 /var/lib/oceanid /var/cache/oceanid
USER 10001
ENV PATH=/opt/oceanid/bin:$PATH OCEANID_JAVA_OPTS=-XX:MaxRAMPercentage=70 XDG_CACHE_HOME=/var/cache/oceanid
# This makes the class archive, so that no container has to.
RUN oceanid server --help
VOLUME /var/lib/oceanid
EXPOSE 9031 8031
ENTRYPOINT ["oceanid"]
CMD ["server", "--config", "/etc/oceanid/oceanid.yaml"]
