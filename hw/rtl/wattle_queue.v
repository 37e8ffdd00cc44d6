// The attempts. They are added one by one, spent in waves of LANES, and erased once the request that
// spent them has ended. Attempt n of the ring is in wave n / LANES, and in lane n % LANES.
//
// Memory that holds no attempt is zero. The hash relies on that for the words around w1.
module wattle_queue #(
    parameter LANES = 1,
    parameter WAVES = 2,
    parameter WIDTH = 1
) (
    input                       clk,
    input                       zeroise,
    input                       signing,
    output                      erasing,
    output reg [           7:0] level,
    // From the loader, never while erasing.
    input                       hashed_write,
    input      [           4:0] hashed_entry,
    input      [           3:0] hashed_column,
    input      [          31:0] hashed_word,
    input                       write,
    input      [           1:0] part,
    input      [           1:0] polynomial,
    input      [           7:0] loaded_row,
    input      [           2:0] place,
    input      [          17:0] value,
    input                       commit,
    input      [           7:0] loaded_riskiest_row,
    // To the hash, which starts each request at the first wave that is not spent.
    input                       next_wave,
    input      [           4:0] entry,
    output     [ LANES*384-1:0] parts,
    // To the tests, of the wave spent last.
    input                       spend,
    input      [           2:0] lane,
    output     [           7:0] riskiest_row,
    input      [           7:0] row,
    output     [4*WIDTH*18-1:0] y,
    output     [4*WIDTH*18-1:0] w0,
    output     [   4*WIDTH-1:0] w1_is_zero
);
  localparam [31:0] ROWS = 255 / WIDTH + 1, ENTRIES = 21;
  localparam DEPTH = WAVES * LANES * ROWS, WAVE_BITS = $clog2(WAVES);
  localparam ROW_BITS = $clog2(DEPTH), ENTRY_BITS = $clog2(WAVES * ENTRIES);
  localparam [31:0] LAST_WAVE = WAVES - 1, LAST_LANE = LANES - 1;

  function [WAVE_BITS-1:0] following(input [WAVE_BITS-1:0] wave);
    following = wave == LAST_WAVE[WAVE_BITS-1:0] ? 0 : wave + 1;
  endfunction

  /* verilator lint_off UNUSEDSIGNAL */
  function [ROW_BITS-1:0] row_at(input [WAVE_BITS-1:0] wave, input [2:0] in_lane, input [7:0] offset);
    reg [31:0] wide;
    begin
      wide = ({{32 - WAVE_BITS{1'b0}}, wave} * LANES + {29'd0, in_lane}) * ROWS + {24'd0, offset};
      row_at = wide[ROW_BITS-1:0];
    end
  endfunction

  function [ENTRY_BITS-1:0] entry_at(input [WAVE_BITS-1:0] wave, input [4:0] offset);
    reg [31:0] wide;
    begin
      wide = {{32 - WAVE_BITS{1'b0}}, wave} * ENTRIES + {27'd0, offset};
      entry_at = wide[ENTRY_BITS-1:0];
    end
  endfunction
  /* verilator lint_on UNUSEDSIGNAL */

  reg [WAVE_BITS-1:0] tail, head, hashed, spent, oldest;
  reg [2:0] tail_lane, oldest_lane;
  reg [7:0] oldest_row;
  reg [7:0] to_erase;  // waves

  wire ends_lane = oldest_row == ROWS[7:0] - 8'd1;
  assign erasing = to_erase != 0 && !signing;

  always @(posedge clk) begin
    if (commit) begin
      level <= level + 1;
      tail_lane <= tail_lane == LAST_LANE[2:0] ? 0 : tail_lane + 1;
      if (tail_lane == LAST_LANE[2:0]) tail <= following(tail);
    end
    if (next_wave) hashed <= following(hashed);
    if (!signing) hashed <= head;
    if (spend) begin
      level <= level - LANES[7:0];
      spent <= head;
      head <= following(head);
      to_erase <= to_erase + 1;
    end
    if (erasing) begin
      oldest_row <= ends_lane ? 0 : oldest_row + 1;
      if (ends_lane) oldest_lane <= oldest_lane == LAST_LANE[2:0] ? 0 : oldest_lane + 1;
      if (ends_lane && oldest_lane == LAST_LANE[2:0]) begin
        oldest <= following(oldest);
        to_erase <= to_erase - 1;
      end
    end
    if (zeroise) begin
      level <= 0;
      {tail, head, hashed, spent, oldest} <= 0;
      {tail_lane, oldest_lane, oldest_row} <= 0;
      to_erase <= WAVES[7:0];
    end
  end

  wire [WAVE_BITS-1:0] written_wave = erasing ? oldest : tail;
  wire [4:0] erased_entry = oldest_row < ENTRIES[7:0] ? oldest_row[4:0] : 0;
  wire [ENTRY_BITS-1:0] entry_write_at = entry_at(written_wave, erasing ? erased_entry : hashed_entry);
  wire [ENTRY_BITS-1:0] entry_read_at = entry_at(hashed, entry);
  wire [31:0] entry_word = erasing ? 32'd0 : hashed_word;
  wire [ROW_BITS-1:0] write_at =
      row_at(written_wave, erasing ? oldest_lane : tail_lane, erasing ? oldest_row : loaded_row);
  wire [ROW_BITS-1:0] read_at = row_at(spent, lane, row);
  wire [17:0] field = erasing ? 18'd0 : value;
  wire [LANES*8-1:0] riskiest_rows;

  assign riskiest_row = riskiest_rows[8*lane+:8];

  genvar l, w, p, k;
  generate
    for (l = 0; l < LANES; l = l + 1) begin : lanes
      for (w = 0; w < 12; w = w + 1) begin : words
        wattle_ram #(.WIDTH(32), .DEPTH(WAVES * ENTRIES)) w1 (
            .clk(clk), .write(erasing || (hashed_write && tail_lane == l && hashed_column == w)),
            .write_at(entry_write_at), .write_data(entry_word), .read_at(entry_read_at),
            .read_data(parts[384*l+32*w+:32]));
      end
      wattle_ram #(.WIDTH(8), .DEPTH(WAVES)) riskiest (
          .clk(clk), .write(erasing || (commit && tail_lane == l)), .write_at(written_wave),
          .write_data(erasing ? 8'd0 : loaded_riskiest_row), .read_at(spent),
          .read_data(riskiest_rows[8*l+:8]));
    end

    for (p = 0; p < 4; p = p + 1) begin : polynomials
      wire here = write && polynomial == p;
      wire [WIDTH-1:0] zeros;

      wattle_ram #(.WIDTH(WIDTH), .DEPTH(DEPTH)) high (
          .clk(clk), .write(erasing || (here && part == 0)), .write_at(write_at),
          .write_data(field[WIDTH-1:0]), .read_at(read_at), .read_data(zeros));

      for (k = 0; k < WIDTH; k = k + 1) begin : columns
        assign w1_is_zero[4*k+p] = zeros[k];
        wattle_tiled_ram #(.WIDTH(18), .DEPTH(DEPTH)) low (
            .clk(clk), .write(erasing || (here && part == 1 && place == k)), .write_at(write_at),
            .write_data(field), .read_at(read_at), .read_data(w0[18*(4*k+p)+:18]));
        wattle_tiled_ram #(.WIDTH(18), .DEPTH(DEPTH)) mask (
            .clk(clk), .write(erasing || (here && part == 2 && place == k)), .write_at(write_at),
            .write_data(field), .read_at(read_at), .read_data(y[18*(4*k+p)+:18]));
      end
    end
  endgenerate
endmodule
