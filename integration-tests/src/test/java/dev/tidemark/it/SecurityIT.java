package dev.tidemark.it;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tidemark.cli.Trust;
import dev.tidemark.schemas.wire.WireFormat;
import dev.tidemark.testbed.Answer;
import dev.tidemark.testbed.Database;
import dev.tidemark.testbed.Endpoint;
import dev.tidemark.testbed.Postgres;
import dev.tidemark.testbed.Tidemark;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Two instances with tokens and TLS. */
class SecurityIT {
  private static final String BILLING = "secret-of-billing-0123";
  private static final String OPERATOR = "secret-of-operator-0123";
  private static final String CLUSTER = "secret-of-cluster-0123";

  @TempDir static Path directory;
  @AutoClose private static Postgres postgres;
  @AutoClose private static Tidemark up;
  @AutoClose private static Tidemark second;
  private static Path certificate;
  private static HttpClient client;

  @BeforeAll
  static void start() throws Exception {
    postgres = Postgres.start(directory.resolve("postgres"));
    Database source = postgres.createDatabase("shop");
    source.execute(
        """
        CREATE TABLE salaries (id int PRIMARY KEY, hidden_column text); INSERT INTO salaries VALUES (1, 'a row value');
        CREATE TABLE invoices (id int PRIMARY KEY, clerk int REFERENCES salaries);
        INSERT INTO invoices SELECT n, 1 FROM generate_series(1, 50) n
        """);
    makeCertificate();
    client =
        HttpClient.newBuilder()
            .sslContext(Trust.only(certificate))
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    Map<String, String> settings =
        Map.of(
            "TIDEMARK_TOKEN_BILLING_SECRET",
            BILLING,
            "TIDEMARK_TOKEN_BILLING_READ",
            "invoice*",
            "TIDEMARK_TOKEN_OPS_SECRET",
            OPERATOR,
            "TIDEMARK_TOKEN_OPS_OPERATE",
            "true",
            "TIDEMARK_CLUSTER_SECRET",
            CLUSTER,
            "TIDEMARK_HTTP_TLS_CERTIFICATE",
            certificate.toString(),
            "TIDEMARK_HTTP_TLS_AUTHORITY",
            certificate.toString(),
            "TIDEMARK_HTTP_TLS_KEY",
            directory.resolve("key.pem").toString());
    up =
        Tidemark.start(
            directory.resolve("up"), settings, "up", "--source", source.url(), "--shards=2");
    up.process().await("readiness", () -> call(up, "GET", "/readyz", null).status() == 200);
    second =
        Tidemark.start(
            directory.resolve("second"),
            settings,
            "serve",
            "--kafka",
            call(up, "GET", "/v1/status", OPERATOR).json().path("kafka").asText());
    second
        .process()
        .await(
            "both to have a part",
            () ->
                Set.copyOf(
                                call(second, "GET", "/v1/status", OPERATOR)
                                    .json()
                                    .findValuesAsText("instance"))
                            .size()
                        == 2
                    && call(second, "GET", "/readyz", null).status() == 200);
  }

  @ParameterizedTest
  @CsvSource({
    "GET,  /healthz,                                      200, 200, 200",
    "GET,  /v1/tables/invoices,                           401, 200, 403",
    "GET,  /v1/tables/salaries/1,                         401, 403, 403",
    "GET,  /v1/tables/invoices?select=salaries(id),       401, 403, 403",
    "GET,  /v1/tables/invoices?select=clerk!inner(),      401, 403, 403",
    "GET,  /v1/watch/salaries,                            401, 403, 403",
    "POST, /v1/read,                                      401, 403, 403",
    "POST, /v1/watch,                                     401, 403, 403",
    "GET,  /v1/catalog/salaries,                          401, 403, 403",
    "GET,  /metrics,                                      401, 403, 200",
    "POST, /v1/verify?table=salaries,                     401, 403, 200",
    "POST, /v1/suspend/nowhere,                           401, 403, 404",
    "GET,  /peer/2,                                       401, 401, 401"
  })
  void eachTokenMayDoOnlyWhatItIsGranted(
      String method, String path, int nobody, int billing, int operator) {
    assertThat(
            Stream.of(null, "not-a-secret-that-is-known", BILLING, OPERATOR)
                .map(token -> call(second, method, path, token).status()))
        .containsExactly(nobody, nobody, billing, operator);
  }

  @Test
  void nothingTellsOfATableThatIsNotGranted() {
    for (String path : List.of("/v1/catalog", "/v1/status", "/openapi.json")) {
      assertThat(call(second, "GET", path, BILLING).orThrow().body())
          .contains("invoices")
          .doesNotContain("salaries", "hidden_column");
    }
    assertThat(
            IntStream.range(0, 10)
                .mapToObj(id ->
                    call(
                            second,
                            "GET",
                            "/registry/schemas/ids/" + (WireFormat.FIRST_TABLE_ID + id),
                            BILLING)
                        .body())
                .collect(joining()))
        .contains("clerk")
        .doesNotContain("hidden_column");
    assertThat(call(second, "GET", "/v1/tables/invoices", CLUSTER).status()).isEqualTo(401);
  }

  @Test
  void commandsTakeATokenAndNoSecretOrRowIsLoggedOrShown() throws IOException {
    String[] status = {
      "status",
      "--url",
      second.url().replace("http:", "https:"),
      "--authority",
      certificate.toString()
    };
    assertThat(Tidemark.run(status).stderr()).contains("needs a token", "TIDEMARK_TOKEN");
    assertThat(Tidemark.run(Map.of("TIDEMARK_TOKEN", OPERATOR), status).stdout())
        .contains("public.salaries");

    call(up, "GET", "/v1/tables/invoices/1", BILLING).orThrow();
    String metrics = call(up, "GET", "/metrics", OPERATOR).body();
    assertThat(metrics)
        .contains(
            "tidemark_query_seconds_bucket{status=\"200\"",
            "tidemark_table_position{table=\"public.invoices\"}",
            "tidemark_shard_cut_age_seconds");
    for (Tidemark instance : List.of(up, second)) {
      String shown =
          metrics
              + instance.output()
              + Files.readString(instance.dataDirectory().resolve("tidemark.log"))
              + call(instance, "GET", "/v1/status", OPERATOR).body();
      assertThat(shown).doesNotContain(BILLING, OPERATOR, CLUSTER, "a row value");
    }
  }

  private static Answer call(Tidemark instance, String method, String path, String token) {
    String body = method.equals("POST") ? "{\"queries\": [\"invoices/1\", \"salaries\"]}" : null;
    return Endpoint.send(
        client,
        instance.url().replace("http:", "https:") + path,
        method,
        body,
        token == null ? new String[0] : new String[] {"Authorization", "Bearer " + token});
  }

  private static void makeCertificate() throws Exception {
    Path store = directory.resolve("store.p12");
    Process keytool =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-genkeypair",
                "-keyalg",
                "RSA",
                "-alias",
                "test",
                "-dname",
                "CN=test",
                "-ext",
                "san=ip:127.0.0.1",
                "-keystore",
                store.toString(),
                "-storepass",
                "password")
            .start();
    assertThat(keytool.waitFor()).isZero();
    KeyStore keys = KeyStore.getInstance(store.toFile(), "password".toCharArray());
    certificate = pem("certificate.pem", "CERTIFICATE", keys.getCertificate("test").getEncoded());
    pem("key.pem", "PRIVATE KEY", keys.getKey("test", "password".toCharArray()).getEncoded());
  }

  private static Path pem(String file, String label, byte[] bytes) throws IOException {
    return Files.writeString(
        directory.resolve(file),
        "-----BEGIN %1$s-----\n%2$s\n-----END %1$s-----\n"
            .formatted(label, Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(bytes)));
  }
}
