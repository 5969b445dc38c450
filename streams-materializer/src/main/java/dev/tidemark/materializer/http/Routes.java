package dev.tidemark.materializer.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.tidemark.materializer.cluster.Peers;
import dev.tidemark.materializer.engine.Engine;
import dev.tidemark.materializer.engine.Readiness;
import dev.tidemark.materializer.operate.Monitor;
import dev.tidemark.materializer.refusal.Refusal;
import dev.tidemark.materializer.view.View;
import dev.tidemark.schemas.topic.Command;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;

/** Sends each request to what answers it. It goes by the raw path, where %2F is not a slash. */
final class Routes implements Handler<HttpServerRequest> {

  private record Route(HttpMethod method, String path, Door.Right right, Consumer<Call> handler) {
    /** A path that ends in a slash takes more after it, unless it is the root. */
    boolean matches(String asked) {
      return (path.length() > 1 && path.endsWith("/"))
          ? asked.startsWith(path)
          : asked.equals(path);
    }
  }

  private final List<Route> routes = new ArrayList<>();
  private final Door door;

  Routes(
      Door door, Reads reads, Operations operations, Engine engine, Monitor monitor, Peers peers) {
    this.door = door;
    get("/v1/tables/", Door.Right.READ, reads::table);
    post("/v1/read", Door.Right.READ, reads::several);
    get("/v1/watch/", Door.Right.READ, reads::watchOne);
    post("/v1/watch", Door.Right.READ, reads::watchSeveral);

    BiFunction<Call, View, List<Descriptions.Entry>> tables =
        (call, view) ->
            call.tables().tables(view).stream()
                .map(table -> Descriptions.entry(view, table, call.tables(), engine.indexes()))
                .toList();
    describe("/v1/catalog", reads, (call, view) -> Map.of("tables", tables.apply(call, view)));
    describe(
        "/v1/catalog/",
        reads,
        (call, view) ->
            Descriptions.entry(
                view,
                call.tables().table(view, call.target().table()),
                call.tables(),
                engine.indexes()));
    describe(
        "/openapi.json",
        reads,
        (call, view) ->
            OpenApi.document(
                tables.apply(call, view).stream().map(Descriptions.Entry::description).toList()));
    describe(
        "/registry/schemas/ids/",
        reads,
        (call, view) -> Descriptions.schema(view, call.tables(), call.target().table()));

    get(
        "/v1/status",
        Door.Right.READ,
        call ->
            Replies.json(
                call.response(),
                monitor.status(call.caller().listed(), call.caller().mayOperate())));
    get("/healthz", Door.Right.NONE, call -> Replies.json(call.response(), Map.of("alive", true)));
    get("/readyz", Door.Right.NONE, call -> ready(call, engine.readiness()));
    get(
        "/metrics",
        Door.Right.MONITOR,
        call ->
            call.response()
                .putHeader("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
                .end(monitor.metrics().scrape()));

    post("/v1/verify", Door.Right.OPERATE, call -> operations.verify(call.request()));
    order("/v1/reload/", operations, Command.Action.RELOAD);
    order("/v1/suspend/", operations, Command.Action.SUSPEND);
    order("/v1/resume/", operations, Command.Action.RESUME);
    get("/", Door.Right.NONE, call -> ConsoleFiles.send(call.response(), "index.html"));
    get("/console/", Door.Right.NONE, call -> ConsoleFiles.send(call.response(), call.rest()));
    get(Peers.PATH, Door.Right.PEER, call -> peers.accept(call.request()));
  }

  private void get(String path, Door.Right right, Consumer<Call> handler) {
    routes.add(new Route(HttpMethod.GET, path, right, handler));
  }

  private void post(String path, Door.Right right, Consumer<Call> handler) {
    routes.add(new Route(HttpMethod.POST, path, right, handler));
  }

  private void describe(String path, Reads reads, BiFunction<Call, View, Object> look) {
    get(path, Door.Right.READ, call -> reads.describe(call, view -> look.apply(call, view)));
  }

  private void order(String path, Operations operations, Command.Action action) {
    post(path, Door.Right.OPERATE, call -> operations.order(call.request(), action, call.target()));
  }

  @Override
  public void handle(HttpServerRequest request) {
    try {
      String path = requireNonNullElse(request.path(), "");
      Route route = find(path);
      Door.Caller caller = door.admit(request, route.right());
      if (!route
          .method()
          .equals(request.method().equals(HttpMethod.HEAD) ? HttpMethod.GET : request.method())) {
        request.response().putHeader("Allow", route.method().name());
        throw new Refusal(
            Refusal.Code.WRONG_METHOD,
            "This path takes only " + route.method() + ".",
            "The copy is for reading. Write to the source.");
      }
      String rest =
          path.substring(route.path().length())
              + (request.query() == null ? "" : "?" + request.query());
      route.handler().accept(new Call(request, utf8(rest), caller));
    } catch (RuntimeException e) {
      Replies.fail(request.response(), e);
    }
  }

  private Route find(String path) {
    for (Route route : routes) {
      if (route.matches(path)) {
        return route;
      }
    }
    throw new Refusal(
        Refusal.Code.UNKNOWN_PATH,
        "There is nothing at this path.",
        "Try the console at /, /v1/status, /v1/catalog or /v1/tables/{table}.");
  }

  /** The server reads a request's head as Latin-1, and curl sends UTF-8 as it was typed. */
  static String utf8(String latin1) {
    return new String(latin1.getBytes(ISO_8859_1), UTF_8);
  }

  private static void ready(Call call, Readiness readiness) {
    if (!readiness.isReady()) {
      throw new Refusal(
          Refusal.Code.NO_VIEW,
          "The copy is not yet loaded and caught up, or the instance is stopping.",
          "/v1/status shows the progress.");
    }
    Replies.json(call.response(), Map.of("ready", true));
  }
}
